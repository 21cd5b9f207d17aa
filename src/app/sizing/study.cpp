#include "app/sizing/study.hpp"

#include <algorithm>
#include <cmath>

#include "report/text.hpp"

namespace flatland::app {
namespace {

/// Rows for each second, against those of the study's first run. NaN for a phase that took no time.
double speedup_of(const TimedRun& first, const TimedRun& run, std::string_view phase,
                  double PhaseLoad::* time) {
  const double before = first.phase(phase).*time;
  const double now = run.phase(phase).*time;
  return before > 0 && now > 0 ? before / now * run.rows / first.rows : NAN;
}

bool belongs_to(const ScalingStudy& study, const TimedRun& run) {
  const TimedRun& first = study.runs.front();
  if (!study.weak) return run.rows == first.rows && run.checksum == first.checksum;
  return std::abs(run.rows / run.cores() / (first.rows / first.cores()) - 1) < 0.02;
}

std::vector<ScalingStudy> split_into_studies(const std::vector<TimedRun>& group, bool weak) {
  std::vector<ScalingStudy> studies;
  for (const TimedRun& run : group) {
    auto study =
        std::ranges::find_if(studies, [&](const ScalingStudy& other) { return belongs_to(other, run); });
    if (study == studies.end()) study = studies.insert(study, {weak, {}});
    study->runs.push_back(run);
  }
  return studies;
}

}  // namespace

std::vector<report::Chart> ScalingStudy::charts() const {
  const TimedRun& first = runs.front();
  const std::string rows = report::with_commas(std::llround(weak ? first.rows / first.cores() : first.rows));
  report::Axis cores{"Cores (ranks × threads)", true};
  report::Series ideal{"", {}, report::Stroke::kDashedLine, report::Series::kGrey};
  for (const TimedRun& run : runs) {
    cores.ticks.push_back(run.cores());
    ideal.points.push_back({run.cores(), run.cores() / first.cores()});
  }
  const std::string title =
      (weak ? "Weak: " : "Strong: ") + first.kind + ", " + rows + (weak ? " rows a core" : " rows");
  std::vector<report::Chart> charts{{title, cores, {weak ? "Scaled speed-up" : "Speed-up", true}},
                                    {"", cores, {"Efficiency", false, {{0}, {1}}}},
                                    {"", cores, {"Speed-up in CPU time", true}}};

  constexpr double kLeastShare = 0.02;
  for (auto phase = first.phases.rbegin(); phase != first.phases.rend(); ++phase) {
    const auto matters = [&](const TimedRun& run) {
      return run.phase(phase->name).seconds >= kLeastShare * run.phases.back().seconds;
    };
    if (std::ranges::none_of(runs, matters)) continue;
    for (report::Chart& chart : charts) chart.series.push_back({phase->name});
    for (const TimedRun& run : runs) {
      const double speedup = speedup_of(first, run, phase->name, &PhaseLoad::seconds);
      const double cpu_speedup =
          speedup_of(first, run, phase->name, &PhaseLoad::cpu_seconds) * run.threads / first.threads;
      const std::array heights{speedup, speedup * first.cores() / run.cores(), cpu_speedup};
      for (std::size_t at = 0; at < charts.size(); ++at) {
        charts[at].series.back().points.push_back({run.cores(), heights[at], 0, run.shares_cores});
      }
    }
  }
  charts.front().series.push_back(ideal);
  charts.back().series.push_back(ideal);
  return charts;
}

std::vector<ScalingStudy> find_studies(const std::vector<TimedRun>& group) {
  std::vector<ScalingStudy> weak = split_into_studies(group, true);
  std::erase_if(weak, [](const ScalingStudy& study) {
    return study.runs.front().cores() == study.runs.back().cores();
  });
  std::vector<ScalingStudy> studies = split_into_studies(group, false);
  std::erase_if(studies, [&](const ScalingStudy& study) {
    const auto holds_it = [&](const ScalingStudy& other) { return belongs_to(other, study.runs.front()); };
    return study.runs.size() == 1 && std::ranges::any_of(weak, holds_it);
  });
  studies.insert(studies.end(), weak.begin(), weak.end());
  return studies;
}

report::Table study_table(std::span<const ScalingStudy> studies) {
  report::Table table{{{"study"},
                       {"run"},
                       {"rows", 0},
                       {"nodes", 0},
                       {"ranks", 0},
                       {"threads", 0},
                       {"phase"},
                       {"seconds", 2},
                       {"speedup", 2},
                       {"efficiency", 2},
                       {"cpu_seconds", 2},
                       {"sent_mib", 1},
                       {"cells_mib", 1},
                       {"messages", 0},
                       {"peak_mib", 0},
                       {"cores"}}};
  for (const ScalingStudy& study : studies) {
    const TimedRun& first = study.runs.front();
    for (const TimedRun& run : study.runs) {
      for (const PhaseLoad& phase : run.phases) {
        const double speedup = speedup_of(first, run, phase.name, &PhaseLoad::seconds);
        table.rows.push_back({study.name(), run.kind, run.rows, run.nodes, run.ranks, run.threads, phase.name,
                              phase.seconds, speedup, speedup * first.cores() / run.cores(),
                              phase.cpu_seconds, phase.bytes_sent / kBytesInMib,
                              phase.cell_bytes_sent / kBytesInMib, phase.messages, phase.peak_mib,
                              run.shares_cores ? "shared" : "own"});
      }
    }
  }
  return table;
}

}  // namespace flatland::app
