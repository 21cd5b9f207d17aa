#include "flatland/neighbors.hpp"

#include "app/command.hpp"
#include "app/maps/records.hpp"
#include "app/sizing/memory_check.hpp"
#include "core/fail.hpp"
#include "io/output.hpp"
#include "io/result.hpp"
#include "neighbors/metric.hpp"

namespace flatland::app {
namespace {

class NeighborsCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.output(output_, "The graph, as HDF5");
    options_.visit(arguments);
    arguments.at("neighbors").letter('k');
    arguments.at("metric").help += "; precomputed if the input is a matrix of distances";
    memory_.declare(arguments);
    input_.declare(arguments);
  }

  void run(Runtime& runtime) override {
    check_options();
    const Context context(runtime.comm, options_, &runtime.monitor);
    io::check_outputs(runtime.comm, {output_}, input_.files());

    io::Input input =
        memory_.read(context, input_, {options_, {}, options_.neighbors, options_.metric != kPrecomputed});
    input.require_points("neighbors");
    const Neighbors neighbors = options_.metric == kPrecomputed
                                    ? io::nearest_in_distances(context, input, options_.neighbors)
                                    : find_neighbors(runtime.comm.handle(), std::exchange(input.points, {}),
                                                     options_, &runtime.monitor);
    options_.neighbors = static_cast<int>(neighbors.indices.cols());

    io::Record record{{}, runtime.monitor.costs_since()};
    record.set_input(input);
    record_options(record.attributes, options_);
    record_placement(runtime.comm, record.attributes);
    const Phase phase(context, "write");
    io::write_graph(runtime.comm, output_, neighbors, record);
    runtime.print(fmt::format("{} neighbours for each of {} rows, recall {:.3f}\n", options_.neighbors,
                              input.rows, neighbors.recall.value_or(1)));
  }

 private:
  void check_options() const {
    if (options_.neighbors < 1) {
      fail<UsageError>("--neighbors is {}, but must be at least 1", options_.neighbors);
    }
    if (options_.metric != kPrecomputed) find_metric(options_.metric);
    for (const char* ending : {".npy", ".npz", ".csv", ".tsv", ".txt", ".mtx", ".h5ad"}) {
      if (output_.ends_with(ending)) fail<UsageError>("a graph is written as HDF5, not as {}", ending);
    }
  }

  InputArguments input_;
  MemoryCheck memory_;
  NeighborOptions options_;
  std::string output_;
};

}  // namespace

CommandEntry neighbors_command() {
  return {"neighbors", make_command<NeighborsCommand>, "Find each row's nearest neighbours"};
}

}  // namespace flatland::app
