#include "app/maps/map_job.hpp"

#include <algorithm>

#include "app/maps/records.hpp"
#include "core/fail.hpp"
#include "io/checkpoint.hpp"
#include "io/fingerprint.hpp"
#include "methods/method.hpp"

namespace flatland::app {
namespace {

Index neighbors_wanted(std::span<const MethodOptions> planned, Index rows) {
  Index most = 1;
  for (const MethodOptions& method : planned) {
    most = std::max(most, neighbors_needed(resolve(method, rows)));
  }
  return most;
}

}  // namespace

MapJob::MapJob(const Context& context, MapArguments arguments, std::vector<MethodOptions> planned)
    : context_(context),
      arguments_(std::move(arguments)),
      input_(arguments_.memory.read(context, arguments_.input, arguments_.workload(std::move(planned)))),
      has_points_(!input_.network && arguments_.options.metric != kPrecomputed) {
  if (arguments_.graph) {
    input_.require_points("--graph");
    map_input_.neighbors = io::read_graph(context, *arguments_.graph, &input_);
  }
  if (const auto file = arguments_.start_file()) {
    map_input_.start = io::read_start(context, *file, input_.rows, arguments_.options.dims);
  }
}

std::optional<Points> MapJob::points_again() {
  if (!has_points_) return std::nullopt;
  if (input_.points.cols() > 0) return std::exchange(input_.points, {});
  io::Input again = arguments_.input.read(context_);
  if (again.checksum != input_.checksum) fail("{} has changed since it was read", arguments_.input.name);
  return std::move(again.points);
}

io::Attributes MapJob::identity(std::span<const MethodOptions> planned) const {
  const Comm& comm = context_.comm;
  const EmbedOptions& options = arguments_.options;
  io::Attributes job{{"input_checksum", input_.checksum}, {"seed", static_cast<std::int64_t>(options.seed)}};
  io::store_options<SpaceOptions>(job, options);
  io::store_options<SearchOptions>(job, options);
  if (const auto& graph = map_input_.neighbors) {
    const std::uint64_t sum = io::fingerprint(comm, graph->indices) + io::fingerprint(comm, graph->distances);
    job["graph_checksum"] = fmt::format("{:016x}", sum);
  }
  if (map_input_.start)
    job["init_checksum"] = fmt::format("{:016x}", io::fingerprint(comm, *map_input_.start));
  if (options.target_weight)
    job["labels_checksum"] = fmt::format("{:016x}", io::fingerprint(comm, input_.labels));

  std::string methods;
  for (const MethodOptions& method : planned) {
    // A sweep plans one method several times.
    const auto earlier = std::ranges::count(planned.data(), &method, method.method, &MethodOptions::method);
    const std::string prefix =
        earlier == 0 ? method.method : fmt::format("{}#{}", method.method, earlier + 1);
    methods += (methods.empty() ? "" : ",") + method.method;
    io::Attributes parameters;
    io::store_options(parameters, resolve(method, input_.rows));
    // Both exchanges give the same bits.
    parameters.erase("exchange");
    for (const auto& [name, value] : parameters) job[prefix + "." + name] = value;
  }
  job["methods"] = methods;
  return job;
}

MapInput MapJob::plan(std::span<const MethodOptions> planned) {
  if (arguments_.checkpoint) {
    checkpoints_ = std::make_unique<io::CheckpointFiles>(context_.comm, *arguments_.checkpoint,
                                                         identity(planned), arguments_.checkpoint_seconds);
    map_input_.checkpoints = checkpoints_.get();
  }
  if (arguments_.options.metric == kPrecomputed && !map_input_.neighbors) {
    input_.require_points("--metric precomputed");
    map_input_.neighbors = io::nearest_in_distances(context_, input_, neighbors_wanted(planned, input_.rows));
  }
  if (arguments_.options.target_weight) map_input_.labels = input_.labels;
  if (has_points_) map_input_.points = input_.points;
  input_.points = {};
  map_input_.network = std::exchange(input_.network, std::nullopt);
  return std::exchange(map_input_, {});
}

io::Result MapJob::result_of(Embedding embedding) const {
  io::Result result{std::move(embedding.coordinates), input_.labels, input_.row_names, {}, {}};
  io::Attributes& attributes = result.record.attributes;
  result.record.set_input(input_);
  record_options(attributes, embedding.options);
  record_placement(context_.comm, attributes);
  attributes["metric"] = arguments_.options.metric;
  if (arguments_.graph) attributes["graph"] = *arguments_.graph;
  if (const auto file = arguments_.start_file()) attributes["init_file"] = *file;
  if (embedding.resumed_from_epoch)
    attributes["resumed_from_epoch"] = std::int64_t{*embedding.resumed_from_epoch};
  return result;
}

}  // namespace flatland::app
