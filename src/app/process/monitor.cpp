#include "app/process/monitor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <set>

#include "app/process/memory_watch.hpp"
#include "app/process/progress.hpp"
#include "app/process/signals.hpp"

namespace flatland::app {
namespace {

using Moment = std::chrono::steady_clock::time_point;

double process_cpu_seconds() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

double seconds_since(Moment moment) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - moment).count();
}

/// Collective.
std::string phase_line(const Comm& comm, const io::PhaseCost& cost) {
  const double least = comm.min(cost.seconds);
  const double mean = comm.sum(cost.seconds) / comm.size();
  const double most = comm.max(cost.seconds);
  const double cpu_seconds = comm.sum(cost.cpu_seconds);
  const double sent_mib = static_cast<double>(comm.sum(cost.bytes_sent)) / (1024 * 1024);
  const double peak_mib = comm.sum(cost.peak_mib);
  return fmt::format("{:<12}{:9.2f}{:9.2f}{:9.2f}{:10.2f}{:10.1f}{:10.0f}\n", cost.name, least, mean, most,
                     cpu_seconds, sent_mib, peak_mib);
}

}  // namespace

void add_cost(std::vector<io::PhaseCost>& totals, const io::PhaseCost& cost) {
  const auto total = std::ranges::find(totals, cost.name, &io::PhaseCost::name);
  if (total == totals.end()) {
    totals.push_back(cost);
    return;
  }
  total->seconds += cost.seconds;
  total->cpu_seconds += cost.cpu_seconds;
  total->bytes_sent += cost.bytes_sent;
  total->cell_bytes_sent += cost.cell_bytes_sent;
  total->messages += cost.messages;
  total->peak_mib = std::max(total->peak_mib, cost.peak_mib);
}

struct Monitor::State {
  State(Comm communicator, bool is_quiet)
      : comm(std::move(communicator)), quiet(is_quiet), progress(comm.is_root() && !quiet) {}

  Comm comm;
  bool quiet;
  Progress progress;
  MemoryWatch memory;
  std::string task;
  std::set<std::string, std::less<>> notes;
  std::vector<io::PhaseCost> costs;
  Moment started = std::chrono::steady_clock::now();
  Moment phase_started;
  double cpu_seconds_before = 0;
};

Monitor::Monitor(const Comm& comm, bool quiet) : state_(std::make_unique<State>(comm, quiet)) {}

Monitor::~Monitor() = default;

void Monitor::phase_began(std::string_view phase) {
  state_->progress.begin(fmt::format("{}{}{}", state_->task, state_->task.empty() ? "" : ": ", phase));
  state_->memory.restart();
  state_->phase_started = std::chrono::steady_clock::now();
  state_->cpu_seconds_before = process_cpu_seconds();
}

void Monitor::phase_ended(std::string_view phase, const Traffic& traffic) {
  const double cpu_seconds = process_cpu_seconds() - state_->cpu_seconds_before - traffic.cpu_seconds;
  state_->costs.push_back({std::string(phase), seconds_since(state_->phase_started),
                           std::max(cpu_seconds, 0.0), traffic.bytes_sent, traffic.messages,
                           state_->memory.peak_mib(), traffic.cell_bytes_sent});
  state_->progress.erase();
}

void Monitor::progress(Index done, Index total) {
  if (total > 0) state_->progress.advance(static_cast<double>(done) / static_cast<double>(total));
}

void Monitor::note(std::string_view text) {
  if (!state_->comm.is_root() || !state_->notes.emplace(text).second) return;
  state_->progress.erase();
  fmt::print(stderr, "note: {}\n", text);
}

bool Monitor::wants_stop() {
  return stop_signalled();
}

void Monitor::set_task(std::string task) {
  state_->task = std::move(task);
}

std::size_t Monitor::mark() const {
  return state_->costs.size();
}

std::vector<io::PhaseCost> Monitor::costs_since(std::size_t mark) const {
  std::vector<io::PhaseCost> totals;
  for (const io::PhaseCost& cost : std::span(state_->costs).subspan(mark)) add_cost(totals, cost);
  return totals;
}

void Monitor::print_phases() const {
  if (state_->quiet || state_->costs.empty()) return;
  const Comm& comm = state_->comm;
  std::string table = fmt::format("\n{:<12}{:>9}{:>9}{:>9}{:>10}{:>10}{:>10}\n", "phase", "min s", "mean s",
                                  "max s", "CPU s", "sent MiB", "peak MiB");
  for (const io::PhaseCost& cost : costs_since()) table += phase_line(comm, cost);
  if (!comm.is_root()) return;
  fmt::print(stderr, "{}{:.2f} s in all on {} rank{}\n", table, seconds_since(state_->started), comm.size(),
             comm.size() == 1 ? "" : "s");
}

}  // namespace flatland::app
