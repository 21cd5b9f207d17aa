#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "app/maps/map_job.hpp"
#include "app/process/monitor.hpp"
#include "app/scores/comparison.hpp"

namespace flatland::app {

/// What `compare` and `sweep` take besides the arguments of one map.
struct SeriesArguments {
  void declare(Arguments& arguments);
  /// Throws UsageError for a value out of range.
  void check(const MapArguments& map) const;

  ScoreOptions score_options(const MapArguments& map) const;
  std::filesystem::path in_folder(const std::string& name) const {
    return std::filesystem::path(folder) / name;
  }

  std::string folder;
  int repeats = 1;
  bool redo = false;
  MeasureOptions measures;
  int score_neighbors = ScoreOptions().neighbors;
};

/// One of several maps that come from one neighbour search.
struct PlannedMap {
  MethodOptions method;
  std::uint64_t seed = 0;
  std::filesystem::path file;
  /// By another task of a job array. The search is planned for it all the same.
  bool drawn_elsewhere = false;
};

/// Those of the maps with the first seed.
std::vector<MethodOptions> distinct_methods(std::span<const PlannedMap> maps);

/// Collective. Draws and writes the maps, but for those that an earlier run of the same job has finished.
void draw_unfinished(const Context& context, Monitor& monitor, MapJob& job, std::span<const PlannedMap> maps,
                     bool redo);

struct StoredCosts {
  WorkCost map;
  WorkCost search;
};

/// Collective. What draw_unfinished() recorded in a map's file.
StoredCosts read_costs(const Comm& comm, const PlannedMap& map);

}  // namespace flatland::app
