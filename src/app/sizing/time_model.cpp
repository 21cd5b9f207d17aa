#include "app/sizing/time_model.hpp"

#include <algorithm>
#include <cmath>

#include "report/text.hpp"

namespace flatland::app {
namespace {

Growth fit_load(std::span<const TimedRun> runs, std::string_view phase, double PhaseLoad::* load,
                unsigned terms) {
  std::vector<Observation> observations;
  for (const TimedRun& run : runs) observations.push_back({run.rows, run.ranks, run.phase(phase).*load});
  return Growth::fit(observations, terms);
}

void check_against_runs(const std::vector<TimedRun>& group, ClusterOptions cluster, report::Table& table) {
  for (Index at = 0; at < std::ssize(group); ++at) {
    std::vector<TimedRun> others = group;
    others.erase(others.begin() + at);
    if (!TimeModel::can_fit(others)) continue;
    const TimedRun& run = group[at];
    cluster.ranks_per_node = static_cast<int>(std::ceil(run.ranks / run.nodes));
    cluster.threads_per_rank = static_cast<int>(run.threads);
    const TimeModel::Estimate model =
        TimeModel(others).estimate(run.rows, run.ranks / cluster.ranks_per_node, cluster);
    const PhaseLoad& total = run.phases.back();
    table.rows.push_back({run.kind, run.rows, run.ranks, run.threads, total.cpu_seconds, model.cpu_seconds,
                          total.bytes_sent / kBytesInMib, model.bytes_sent / kBytesInMib,
                          run.shares_cores ? NAN : total.seconds, model.seconds});
  }
}

}  // namespace

bool TimeModel::can_fit(std::span<const TimedRun> runs) {
  return std::ranges::any_of(runs, [&](const TimedRun& run) { return run.ranks != runs.front().ranks; });
}

TimeModel::TimeModel(std::span<const TimedRun> runs) {
  constexpr unsigned kByRows = Growth::kShared | Growth::kReplicated | Growth::kFixed;
  for (const TimedRun& run : runs) {
    for (const PhaseLoad& phase : run.phases) {
      if (phase.name == TimedRun::kTotal || std::ranges::contains(phases_, phase.name, &PhaseModel::name))
        continue;
      phases_.push_back(
          {phase.name, fit_load(runs, phase.name, &PhaseLoad::cpu_seconds, kByRows),
           fit_load(runs, phase.name, &PhaseLoad::bytes_sent, kByRows | Growth::kBoundary),
           fit_load(runs, phase.name, &PhaseLoad::messages, Growth::kFixed | Growth::kPerPeer)});
    }
  }
}

TimeModel::Estimate TimeModel::estimate(double rows, double nodes, const ClusterOptions& cluster) const {
  const double ranks = nodes * cluster.ranks_per_node;
  const double seconds_per_byte = cluster.ranks_per_node / (1e9 * cluster.bandwidth);
  Estimate estimate;
  double longest = 0;
  for (const PhaseModel& phase : phases_) {
    const double cpu_seconds = phase.cpu_seconds.at(rows, ranks);
    const double shared_seconds = phase.cpu_seconds.at(rows, ranks, Growth::kShared);
    const double bytes = ranks > 1 ? phase.bytes_sent.at(rows, ranks) : 0;
    // Bytes that do not shrink with more ranks, and messages that do not grow, are those of reductions. These
    // cross a link twice, and take a step for each level of a tree.
    const double reduced_bytes =
        ranks > 1 ? phase.bytes_sent.at(rows, ranks, Growth::kReplicated | Growth::kFixed) : 0;
    const double steps =
        phase.messages.fixed * std::log2(ranks) + phase.messages.at(rows, ranks, Growth::kPerPeer);
    const std::array<std::pair<const char*, double>, 4> parts{{
        {"shared work", shared_seconds / cluster.threads_per_rank},
        {"replicated work", (cpu_seconds - shared_seconds) / cluster.threads_per_rank},
        {"bandwidth", (bytes + reduced_bytes) * seconds_per_byte},
        {"latency", steps * 1e-6 * cluster.latency},
    }};
    estimate.cpu_seconds += cpu_seconds;
    estimate.bytes_sent += bytes;
    for (const auto& [part, seconds] : parts) {
      estimate.seconds += seconds;
      if (seconds > longest) estimate.bottleneck = phase.name + ": " + part;
      longest = std::max(longest, seconds);
    }
  }
  return estimate;
}

void Forecast::add(const std::vector<TimedRun>& group, const ClusterOptions& cluster) {
  const TimeModel model(group);
  const TimedRun& largest = *std::ranges::max_element(group, {}, &TimedRun::rows);
  std::vector<double> sizes{largest.rows};
  for (const double rows : {1e7, 1e8, 1e9}) {
    if (rows > largest.rows) sizes.push_back(rows);
  }
  const report::Axis nodes_axis{"Nodes", true, {}, {1, 4, 16, 64, 256, 1024}};
  report::Chart time{"Modelled: " + largest.kind, nodes_axis, {"Modelled seconds", true}};
  report::Chart efficiency{"", nodes_axis, {"Modelled efficiency", false, {{0}, {1}}}};
  for (const double rows : sizes) {
    time.series.push_back(
        {report::with_commas(std::llround(rows)) + " rows", {}, report::Stroke::kDashedLine});
    efficiency.series.push_back(time.series.back());
    const double on_one_node = model.estimate(rows, 1, cluster).seconds;
    for (const double nodes : nodes_axis.ticks) {
      const TimeModel::Estimate estimate = model.estimate(rows, nodes, cluster);
      const double share_of_ideal = on_one_node / nodes / estimate.seconds;
      table.rows.push_back(
          {largest.kind, rows, nodes, estimate.seconds, share_of_ideal, estimate.bottleneck});
      time.series.back().points.push_back({nodes, estimate.seconds});
      efficiency.series.back().points.push_back({nodes, share_of_ideal});
    }
  }
  charts.insert(charts.end(), {time, efficiency});
  check_against_runs(group, cluster, check);
}

}  // namespace flatland::app
