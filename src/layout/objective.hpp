#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "comm/context.hpp"
#include "graph/ghosts.hpp"
#include "kernels/steps.hpp"
#include "layout/edge_table.hpp"

namespace flatland {

/// The map as it stands, frozen for one epoch.
struct Epoch {
  const Context& context;
  const Ghosts& ghosts;
  int number;
  Index all_rows;
  /// This rank's rows among all.
  Range own_rows;
  MatrixView<const float> own;
  /// What edges point into.
  MatrixView<const float> known;

  MatrixView<const float> anchors(Range rows) const { return own.slice(rows.begin, rows.size()); }
};

/// One part of a method's force. A row's owner computes all of it, so no result depends on who that is.
class ForceTerm {
 public:
  virtual ~ForceTerm() = default;

  /// The lists of rows that it reads in Epoch::known. They get renumbered as places there.
  virtual std::vector<std::span<Row>> rows_read() { return {}; }
  /// Its edges to those rows, if any.
  virtual std::shared_ptr<const EdgeTable> edges() const { return nullptr; }

  /// Collective. Called once an epoch, before add().
  virtual void prepare(const Epoch& /*epoch*/) {}

  /// Adds the forces on a window of this rank's rows. Threads call it at once.
  virtual void add(const Epoch& epoch, Range window, MatrixView<float> forces) = 0;
};

/// A term whose force on a row is the row's strength times a field that every rank knows. If it is an
/// objective's last, ranks can take its work from each other.
class FieldTerm : public ForceTerm {
 public:
  /// The field at a window of `epoch.own`, which may be another rank's rows.
  virtual void write_field(const Epoch& epoch, Range window, MatrixView<float> field) const = 0;
  /// Adds the same bits as add() would.
  virtual void add_field(Range window, MatrixView<const float> field, MatrixView<float> forces) const = 0;
};

/// Calls work(window) on all threads.
template <class Work>
void for_windows(Index rows, Work work) {
  const Index windows_in_block = std::clamp<Index>(rows / (16 * kWindowRows * thread_count()), 1, 8);
  for_blocks(rows, windows_in_block * kWindowRows,
             [&](Range block) { for_pieces(block, kWindowRows, work); });
}

/// A factor for each epoch.
using Strength = std::function<float(int epoch)>;

inline Strength constant(double strength) {
  return [strength](int /*epoch*/) { return static_cast<float>(strength); };
}

/// All that makes one method differ from another.
struct Objective {
  /// The first holds the neighbours' edges, along which a spectral start is smoothed.
  std::vector<std::unique_ptr<ForceTerm>> terms;
  std::function<kernels::Step(int epoch)> step;
  /// How far from its middle the starting map reaches.
  float start_radius = 1;

  template <class Term, class... Args>
  void add(Args&&... args) {
    terms.push_back(std::make_unique<Term>(std::forward<Args>(args)...));
  }
};

/// Adam with a short memory. Its steps hold at `rate` and then fall along a parabola to zero: long ones
/// arrange the clusters, and the many short ones at the end settle the neighbours.
std::function<kernels::Step(int)> falling_adam(double rate, int epochs,
                                               float least_force = kernels::Step().least_force);

}  // namespace flatland
