#include "app/maps/map_arguments.hpp"

#include <algorithm>

#include "app/process/signals.hpp"
#include "core/fail.hpp"
#include "io/checkpoint.hpp"
#include "io/output.hpp"
#include "neighbors/metric.hpp"

namespace flatland::app {

void MapArguments::declare(Arguments& arguments) {
  options.visit(arguments);
  arguments.at("method").choices(method_names());
  arguments.at("init").word_or_path().help += ", or a file of coordinates";
  arguments.at("metric").help += "; precomputed if the input is a matrix of distances";
  arguments("graph", graph, "A neighbour graph of the input, which takes the place of the search")
      .path_or_pair();
  arguments("checkpoint", checkpoint, "Where work is saved; the same command resumes from it").path();
  arguments("checkpoint-every", checkpoint_seconds, "Seconds between two checkpoints");
  memory.declare(arguments);
  input.declare(arguments);
}

std::optional<std::string> MapArguments::start_file() const {
  const std::string init = options.init.value_or("");
  return init.find_first_of("./") != std::string::npos ? options.init : std::nullopt;
}

EmbedOptions MapArguments::library_options() const {
  EmbedOptions translated = options;
  if (start_file()) translated.init = "given";
  if (options.metric == kPrecomputed) {
    if (options.pca != 0 || options.standardize) {
      fail<UsageError>("--pca and --standardize need points, not precomputed distances");
    }
    translated.metric = SpaceOptions().metric;
  }
  find_metric(translated.metric);
  return translated;
}

std::vector<std::string> MapArguments::files() const {
  std::vector<std::string> names = input.files();
  if (graph) std::ranges::copy(io::graph_parts(*graph), std::back_inserter(names));
  if (start_file()) names.push_back(*start_file());
  return names;
}

Workload MapArguments::workload(std::vector<MethodOptions> planned) const {
  if (planned.empty()) planned.push_back(library_options());
  return {.space = options, .maps = std::move(planned), .searches = !graph && options.metric != kPrecomputed};
}

void MapArguments::prepare_checkpoint(const Comm& comm, const std::vector<std::filesystem::path>& outputs,
                                      const std::vector<std::string>& inputs) const {
  if (checkpoint_seconds < 0) fail<UsageError>("--checkpoint-every cannot be negative");
  if (!checkpoint) return;
  const auto whole_name = [](const auto& file) { return weakly_canonical(std::filesystem::absolute(file)); };
  const std::vector<std::filesystem::path> saved{*checkpoint, io::CheckpointFiles::search_file(*checkpoint)};
  for (const auto& file : saved) {
    if (std::ranges::contains(outputs, whole_name(file), whole_name)) {
      fail<UsageError>("{} cannot be both the checkpoint and an output", file.string());
    }
  }
  io::check_outputs(comm, saved, inputs);
  catch_stop_signals();
}

}  // namespace flatland::app
