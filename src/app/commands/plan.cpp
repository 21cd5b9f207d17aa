#include <algorithm>

#include "app/command.hpp"
#include "app/maps/map_arguments.hpp"
#include "app/sizing/byte_sizes.hpp"
#include "core/fail.hpp"
#include "report/table.hpp"

namespace flatland::app {
namespace {

class PlanCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments("ranks", ranks_, "The ranks of the planned run, over all nodes");
    arguments("ranks-per-node", ranks_per_node_, "For the number of nodes that are needed");
    arguments("methods", methods_, "Plan `compare` with these methods, not `embed`")
        .comma_separated()
        .choices(method_names());
    map_.declare(arguments);
  }

  void run(Runtime& runtime) override {
    if (ranks_ < 1 || ranks_per_node_ < 1)
      fail<UsageError>("--ranks and --ranks-per-node must be at least 1");
    const MemoryLimit limit = map_.memory.limit();
    std::vector<MethodOptions> maps(std::max<std::size_t>(methods_.size(), 1), map_.library_options());
    for (std::size_t at = 0; at < methods_.size(); ++at) maps[at].method = methods_[at];

    const Context context(runtime.comm, map_.options, &runtime.monitor);
    const io::Shape shape = io::read_shape(context, map_.input.name, map_.input.options);
    const MemoryModel model(shape, map_.workload(maps));

    report::Table table{{{"phase"}, {"mib_per_rank", 0}}};
    for (const PhaseMemory& phase : model.phases(ranks_))
      table.rows.push_back({phase.name, phase.bytes / kBytesInMib});
    table.rows.push_back({"peak", model.peak(ranks_) / kBytesInMib});
    runtime.print(fmt::format("{} rows of {} columns on {} rank{}: about {} per rank\n\n{}\n", shape.rows,
                              shape.cols, ranks_, ranks_ == 1 ? "" : "s", bytes_text(model.peak(ranks_)),
                              report::to_text(table)));
    runtime.print(fmt::format("With {} per node ({}) and {} rank{} on each, {}.\n", bytes_text(limit.bytes),
                              limit.source, ranks_per_node_, ranks_per_node_ == 1 ? "" : "s",
                              node_advice(model, limit.bytes, ranks_per_node_)));
  }

 private:
  MapArguments map_;
  int ranks_ = 1;
  int ranks_per_node_ = 1;
  std::vector<std::string> methods_;
};

}  // namespace

CommandEntry plan_command() {
  return {"plan", make_command<PlanCommand>, "Predict the memory of a run"};
}

}  // namespace flatland::app
