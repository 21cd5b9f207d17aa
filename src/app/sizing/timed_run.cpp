#include "app/sizing/timed_run.hpp"

#include <algorithm>
#include <tuple>

#include "core/fail.hpp"
#include "flatland/options.hpp"
#include "io/result.hpp"

namespace flatland::app {
namespace {

PhaseLoad busiest_of(const std::string& name, std::span<const io::PhaseCost> ranks) {
  PhaseLoad load{name};
  for (const io::PhaseCost& cost : ranks) {
    load.seconds = std::max(load.seconds, cost.seconds);
    load.cpu_seconds = std::max(load.cpu_seconds, cost.cpu_seconds);
    load.bytes_sent = std::max(load.bytes_sent, static_cast<double>(cost.bytes_sent));
    load.cell_bytes_sent = std::max(load.cell_bytes_sent, static_cast<double>(cost.cell_bytes_sent));
    load.messages = std::max(load.messages, static_cast<double>(cost.messages));
    load.peak_mib = std::max(load.peak_mib, cost.peak_mib);
  }
  return load;
}

/// Ranks wait for each other between phases, so the busiest ranks' loads add up.
PhaseLoad total_of(std::span<const PhaseLoad> phases) {
  PhaseLoad total{std::string(TimedRun::kTotal)};
  for (const PhaseLoad& phase : phases) {
    total.seconds += phase.seconds;
    total.cpu_seconds += phase.cpu_seconds;
    total.bytes_sent += phase.bytes_sent;
    total.cell_bytes_sent += phase.cell_bytes_sent;
    total.messages += phase.messages;
    total.peak_mib = std::max(total.peak_mib, phase.peak_mib);
  }
  return total;
}

std::string work_parameters(const io::Attributes& attributes) {
  auto options = io::load_options<EmbedOptions>(attributes);
  // It costs nothing, and its default follows the number of rows, which a weak study varies.
  options.learning_rate = std::nullopt;
  static_cast<RunOptions&>(options) = {};
  io::Attributes parameters;
  io::store_options(parameters, options);
  std::string text;
  for (const auto& entry : parameters) {
    text += std::visit([&](const auto& value) { return fmt::format("{}={} ", entry.first, value); },
                       entry.second);
  }
  return text;
}

}  // namespace

TimedRun TimedRun::read(const Comm& comm, const std::string& file) {
  const io::StoredRecord record = io::read_record(comm, file);
  if (record.phases.empty())
    fail("{} holds no timings: scaling reads the HDF5 results of embed, compare and neighbors", file);
  const auto number = [&](std::string_view name) {
    return io::find_attribute<double>(record.attributes, name);
  };
  const auto text = [&](std::string_view name) {
    return io::find_attribute<std::string>(record.attributes, name);
  };
  if (number("resumed_from_epoch"))
    fail("{} was resumed from a checkpoint, so its timings cover only part of the work", file);

  TimedRun run;
  run.file = file;
  run.kind = text("method").value_or("neighbors");
  if (const auto exchange = text("exchange")) run.kind += ", " + *exchange;
  run.parameters = work_parameters(record.attributes);
  run.checksum = text("input_checksum").value_or("");
  run.rows = std::max(1.0, static_cast<double>(record.rows));
  run.ranks = static_cast<double>(record.phases.front().ranks.size());
  run.threads = number("threads").value_or(1);
  run.nodes = number("nodes").value_or(1);
  run.shares_cores = number("shared_cores") == 1;
  for (const auto& phase : record.phases) run.phases.push_back(busiest_of(phase.name, phase.ranks));
  run.phases.push_back(total_of(run.phases));
  return run;
}

PhaseLoad TimedRun::phase(std::string_view name) const {
  const auto found = std::ranges::find(phases, name, &PhaseLoad::name);
  return found != phases.end() ? *found : PhaseLoad{std::string(name)};
}

std::vector<std::vector<TimedRun>> comparable_groups(std::vector<TimedRun> runs) {
  const auto setup = [](const TimedRun& run) {
    return std::tuple(run.kind, run.parameters, run.cores(), run.ranks, run.rows, run.checksum);
  };
  std::ranges::sort(runs, {},
                    [&](const TimedRun& run) { return std::pair(setup(run), run.phases.back().seconds); });
  std::vector<std::vector<TimedRun>> groups;
  for (std::size_t at = 0; at < runs.size(); ++at) {
    if (at > 0 && setup(runs[at]) == setup(runs[at - 1])) continue;
    if (at == 0 || runs[at].kind != runs[at - 1].kind || runs[at].parameters != runs[at - 1].parameters)
      groups.emplace_back();
    groups.back().push_back(runs[at]);
  }
  for (std::vector<TimedRun>& group : groups) {
    const auto has_rival = [&](const TimedRun& run) {
      return run.kind == group[0].kind && run.parameters != group[0].parameters;
    };
    if (std::ranges::none_of(runs, has_rival)) continue;
    for (TimedRun& run : group) run.kind += " as in " + group[0].file;
  }
  return groups;
}

}  // namespace flatland::app
