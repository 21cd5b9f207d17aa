#include <algorithm>

#include "app/command.hpp"
#include "app/sizing/study.hpp"
#include "app/sizing/time_model.hpp"
#include "core/fail.hpp"
#include "io/output.hpp"
#include "io/pending_file.hpp"
#include "report/figure.hpp"

namespace flatland::app {
namespace {

class ScalingCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.operand("result", files_, "Results of runs on different numbers of ranks or threads").path();
    arguments.output(folder_,
                     "The folder for scaling.csv, figure.png, model.csv, model-check.csv and model.png");
    cluster_.visit(arguments);
  }

  void run(Runtime& runtime) override {
    if (!(cluster_.latency >= 0 && cluster_.bandwidth > 0 && cluster_.ranks_per_node > 0 &&
          cluster_.threads_per_rank > 0)) {
      fail<UsageError>("--latency, --bandwidth, --ranks-per-node and --threads-per-rank must be positive");
    }
    const Context context(runtime.comm, {}, &runtime.monitor);
    std::vector<TimedRun> runs;
    for (const std::string& file : files_) runs.push_back(TimedRun::read(runtime.comm, file));
    for (const std::vector<TimedRun>& group : comparable_groups(runs)) add_group(runtime.monitor, group);
    const bool any_shared = std::ranges::any_of(runs, &TimedRun::shares_cores);
    if (any_shared)
      runtime.monitor.note("runs that shared cores show how the work divides (cpu_seconds), not speed-up");

    const report::Table table = study_table(studies_);
    report::Figure measured{.footnote =
                                "Dashes are ideal. CPU time is the busiest rank's, outside MPI. Hollow "
                                "points are runs that shared cores.",
                            .columns = 3};
    for (const ScalingStudy& study : studies_)
      std::ranges::move(study.charts(), std::back_inserter(measured.charts));
    const report::Figure modelled{.title = forecast_.charts.empty() ? "Too few runs for a model" : "",
                                  .charts = forecast_.charts,
                                  .footnote = assumptions(),
                                  .columns = 2};
    write(runtime.comm, {{"scaling.csv", report::to_csv(table), "study,run,rows,"},
                         {"figure.png", report::draw(context, measured)},
                         {"model.csv", report::to_csv(forecast_.table), "run,rows,nodes,"},
                         {"model-check.csv", report::to_csv(forecast_.check), "run,rows,ranks,"},
                         {"model.png", report::draw(context, modelled)}});

    runtime.print(report::to_text(table));
    if (!forecast_.table.rows.empty())
      runtime.print("\n" + assumptions() + "\n" + report::to_text(forecast_.table));
    if (!forecast_.check.rows.empty()) {
      runtime.print("\nEach run against a model that was fitted without it:\n" +
                    report::to_text(forecast_.check));
    }
  }

 private:
  struct Output {
    std::string name;
    std::string bytes;
    std::string_view own_start = {};
  };

  void add_group(Observer& observer, const std::vector<TimedRun>& group) {
    std::ranges::move(find_studies(group), std::back_inserter(studies_));
    const TimedRun& first = group.front();
    if (!TimeModel::can_fit(group)) {
      observer.note(
          fmt::format("{}: a model needs runs with the same parameters on two numbers of ranks", first.kind));
      return;
    }
    if (std::ranges::count(group, first.rows, &TimedRun::rows) == std::ssize(group)) {
      observer.note(fmt::format(
          "{}: all runs have one size, so the model takes every cost to grow in step with the rows",
          first.kind));
    }
    forecast_.add(group, cluster_);
  }

  std::string assumptions() const {
    return fmt::format(
        "Modelled, not measured: nodes of {} ranks x {} threads, {} µs a message, {} GB/s a node.",
        cluster_.ranks_per_node, cluster_.threads_per_rank, cluster_.latency, cluster_.bandwidth);
  }

  void write(const Comm& comm, const std::vector<Output>& outputs) const {
    const std::filesystem::path folder(folder_);
    for (const Output& output : outputs)
      io::check_outputs(comm, {folder / output.name}, files_, output.own_start);
    for (const Output& output : outputs) io::write_file(comm, folder / output.name, output.bytes);
  }

  std::vector<std::string> files_;
  std::string folder_;
  ClusterOptions cluster_;
  std::vector<ScalingStudy> studies_;
  Forecast forecast_;
};

}  // namespace

CommandEntry scaling_command() {
  return {"scaling", make_command<ScalingCommand>, "Tabulate speed-up by phase, from the timings in results"};
}

}  // namespace flatland::app
