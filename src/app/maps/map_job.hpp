#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/inputs/input_arguments.hpp"
#include "app/sizing/memory_check.hpp"
#include "flatland/embed.hpp"
#include "io/result.hpp"

namespace flatland::app {

/// The metric of an input that is itself a matrix of distances.
inline constexpr std::string_view kPrecomputed = "precomputed";

/// What `embed`, `compare` and `sweep` all take.
struct MapArguments {
  void declare(Arguments& arguments);

  /// The options as the library takes them. Throws UsageError for a wrong metric.
  EmbedOptions library_options() const;
  /// The file that --init names, if it names one.
  std::optional<std::string> start_file() const;
  /// All that is read, which no output may replace.
  std::vector<std::string> files() const;
  /// For the memory model. Without `planned` maps, that of the options.
  Workload workload(std::vector<MethodOptions> planned) const;

  /// Collective. Refuses a checkpoint that cannot be written or that is one of the other files, and makes
  /// the stop signals save it.
  void prepare_checkpoint(const Comm& comm, const std::vector<std::filesystem::path>& outputs,
                          const std::vector<std::string>& inputs) const;

  InputArguments input;
  EmbedOptions options;
  MemoryCheck memory;
  std::optional<std::string> graph;
  std::optional<std::string> checkpoint;
  double checkpoint_seconds = 600;
};

/// The files of a call, read for the library. Every call is collective.
class MapJob {
 public:
  /// Refuses an input whose `planned` maps cannot fit in memory.
  MapJob(const Context& context, MapArguments arguments, std::vector<MethodOptions> planned = {});

  /// Its points stay only until plan() hands them on.
  const io::Input& input() const { return input_; }
  EmbedOptions options() const { return arguments_.library_options(); }
  /// The points, read again if plan() has handed them on. Empty for a network or a matrix of distances.
  std::optional<Points> points_again();

  /// All that decides the `planned` maps: checksums of what was read, and the resolved options.
  io::Attributes identity(std::span<const MethodOptions> planned) const;

  /// Hands on what was read, so that the library can free it. Checkpoints are kept only while this job lives.
  MapInput plan(std::span<const MethodOptions> planned);

  /// The map with its labels and its record, but for the phases.
  io::Result result_of(Embedding embedding) const;

 private:
  const Context& context_;
  MapArguments arguments_;
  io::Input input_;
  bool has_points_;
  MapInput map_input_;
  std::unique_ptr<Checkpoints> checkpoints_;
};

}  // namespace flatland::app
