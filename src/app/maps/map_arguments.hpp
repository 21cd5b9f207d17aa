#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/inputs/input_arguments.hpp"
#include "app/sizing/memory_check.hpp"
#include "flatland/embed.hpp"

namespace flatland::app {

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

}  // namespace flatland::app
