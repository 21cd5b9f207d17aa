#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/maps/map_arguments.hpp"
#include "io/result.hpp"

namespace flatland::app {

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
