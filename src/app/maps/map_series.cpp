#include "app/maps/map_series.hpp"

#include <algorithm>

#include "core/bounds.hpp"
#include "core/fail.hpp"
#include "io/fingerprint.hpp"

namespace flatland::app {
namespace {

constexpr std::string_view kJobAttribute = "job_checksum";

/// Stands for all that a map's file holds, but for its own method and seed.
std::string job_checksum(const Comm& comm, const MapJob& job, std::span<const MethodOptions> methods) {
  const io::Input& input = job.input();
  std::string text = FLATLAND_VERSION + input.source;
  for (const auto& entry : job.identity(methods)) {
    text += std::visit([&](const auto& value) { return fmt::format("\n{}={}", entry.first, value); },
                       entry.second);
  }
  const auto name_bytes = [&](Index row) { return std::as_bytes(std::span(input.row_names[row])); };
  text += fmt::format("\n{}", io::fingerprint(comm, std::ssize(input.row_names), name_bytes));
  text += fmt::format("\n{}", io::fingerprint(comm, input.labels));
  return fmt::format("{:016x}", hash_bytes(std::as_bytes(std::span(text))));
}

bool is_finished(const Comm& comm, const PlannedMap& map, const std::string& checksum) {
  if (!comm.any(std::filesystem::exists(map.file))) return false;
  const io::Attributes stored = io::read_record(comm, map.file.string()).attributes;
  return io::find_attribute<std::string>(stored, kJobAttribute) == checksum &&
         io::find_attribute<std::string>(stored, "method") == map.method.method &&
         io::find_attribute<std::uint64_t>(stored, "seed") == map.seed;
}

/// Collective. Sets `<prefix>seconds` and `<prefix>peak_mib`.
void store_cost(const Comm& comm, io::Attributes& attributes, const std::string& prefix,
                std::span<const io::PhaseCost> phases) {
  WorkCost own;
  for (const io::PhaseCost& phase : phases) {
    own.seconds += phase.seconds;
    own.peak_mib = std::max(own.peak_mib, phase.peak_mib);
  }
  attributes[prefix + "seconds"] = comm.max(own.seconds);
  attributes[prefix + "peak_mib"] = comm.sum(own.peak_mib);
}

WorkCost stored_cost(const io::Attributes& attributes, const std::string& prefix) {
  return {io::find_attribute<double>(attributes, prefix + "seconds").value_or(0),
          io::find_attribute<double>(attributes, prefix + "peak_mib").value_or(0)};
}

}  // namespace

void SeriesArguments::declare(Arguments& arguments) {
  arguments("repeats", repeats, "Draw each map this often, with consecutive seeds, for the measures' spread");
  arguments("redo", redo, "Draw the maps again even where the folder holds them finished");
  measures.visit(arguments);
  arguments("score-neighbors", score_neighbors, "Neighbours that the measures look at");
}

void SeriesArguments::check(const MapArguments& map) const {
  constexpr int kMostRepeats = 1000;
  check_between("--repeats", repeats, 1, kMostRepeats);
  validate(score_options(map));
}

ScoreOptions SeriesArguments::score_options(const MapArguments& map) const {
  const EmbedOptions options = map.library_options();
  return {options, options, measures, score_neighbors};
}

std::vector<MethodOptions> distinct_methods(std::span<const PlannedMap> maps) {
  std::vector<MethodOptions> methods;
  for (const PlannedMap& map : maps) {
    if (map.seed == maps.front().seed) methods.push_back(map.method);
  }
  return methods;
}

void draw_unfinished(const Context& context, Monitor& monitor, MapJob& job, std::span<const PlannedMap> maps,
                     bool redo) {
  const Comm& comm = context.comm;
  // The search is always planned for all methods, or a resumed run would find other neighbours.
  const std::vector<MethodOptions> methods = distinct_methods(maps);
  const std::string checksum = job_checksum(comm, job, methods);
  std::vector<PlannedMap> unfinished;
  for (const PlannedMap& map : maps) {
    if (map.drawn_elsewhere) continue;
    if (!redo && is_finished(comm, map, checksum)) {
      monitor.note(fmt::format("{} is finished, so it is skipped", map.file.string()));
    } else {
      unfinished.push_back(map);
    }
  }
  if (unfinished.empty()) return;

  const std::size_t before_search = monitor.mark();
  Mapper mapper(comm.handle(), job.plan(methods), job.options(), methods, &monitor);
  io::Attributes shared{{std::string(kJobAttribute), checksum}};
  store_cost(comm, shared, "search_", monitor.costs_since(before_search));
  if (const auto recall = mapper.recall()) shared["search_recall"] = *recall;
  const std::vector<io::PhaseCost> shared_phases = monitor.costs_since();

  for (const PlannedMap& map : unfinished) {
    monitor.set_task(map.method.method);
    const std::size_t before_map = monitor.mark();
    io::Result result = job.result_of(mapper.embed(map.method, map.seed));
    const std::vector<io::PhaseCost> own_phases = monitor.costs_since(before_map);
    store_cost(comm, result.record.attributes, "", own_phases);
    result.record.attributes.insert(shared.begin(), shared.end());
    result.record.phases = shared_phases;
    for (const io::PhaseCost& phase : own_phases) add_cost(result.record.phases, phase);

    const Phase phase(context, "write");
    io::write_result(comm, map.file, result);
  }
  monitor.set_task("");
}

StoredCosts read_costs(const Comm& comm, const PlannedMap& map) {
  const io::Attributes stored = io::read_record(comm, map.file.string()).attributes;
  return {stored_cost(stored, ""), stored_cost(stored, "search_")};
}

}  // namespace flatland::app
