#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "comm/comm.hpp"
#include "flatland/observer.hpp"
#include "io/result.hpp"

namespace flatland::app {

/// Adds a cost to the total of its name, or else as a new one.
void add_cost(std::vector<io::PhaseCost>& totals, const io::PhaseCost& cost);

/// The program's observer: it shows progress and notes on stderr, records what each phase costs, and passes
/// on a signal to stop.
class Monitor : public Observer {
 public:
  Monitor(const Comm& comm, bool quiet);
  ~Monitor() override;

  void phase_began(std::string_view phase) override;
  void phase_ended(std::string_view phase, const Traffic& traffic) override;
  void progress(Index done, Index total) override;
  void note(std::string_view text) override;
  bool wants_stop() override;

  /// Names the work that follows, such as a method, in the progress lines.
  void set_task(std::string task);

  /// A point in time, for costs_since().
  std::size_t mark() const;
  /// This rank's phases in order of first appearance, with those of one name added up.
  std::vector<io::PhaseCost> costs_since(std::size_t mark = 0) const;

  /// Collective. Prints the table of phases to stderr.
  void print_phases() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace flatland::app
