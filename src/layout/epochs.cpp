#include "layout/epochs.hpp"

#include <array>

#include "kernels/forces.hpp"
#include "layout/relief.hpp"

namespace flatland {
namespace {

using Terms = std::span<const std::unique_ptr<ForceTerm>>;

void write_forces(Terms terms, const Epoch& epoch, Range rows, MatrixView<float> forces) {
  std::ranges::fill(forces.values(), 0.0F);
  for (const auto& term : terms) term->add(epoch, rows, forces);
}

void move_rows(const Epoch& epoch, const Objective& objective, Relief& relief, LayoutState& state) {
  const kernels::Step step = objective.step(epoch.number);
  const auto move = [&](Range rows, MatrixView<float> forces) {
    take_step(step, {forces.size(), forces.data(), &state.coordinates(rows.begin, 0),
                     &state.velocity(rows.begin, 0), &state.scale(rows.begin, 0)});
  };
  const Terms terms = objective.terms;
  const MatrixView<float> given = relief.begin(epoch);
  for_windows(epoch.own.rows(), [&](Range rows) {
    if (rows.begin < given.rows())
      return write_forces(terms.first(terms.size() - 1), epoch, rows, given.slice(rows.begin, rows.size()));
    std::array<float, kWindowRows * kernels::kMostDims> values;
    const MatrixView<float> forces(values.data(), rows.size(), epoch.own.cols());
    write_forces(terms, epoch, rows, forces);
    // Rows move at once, since other rows read them only in `known`.
    move(rows, forces);
  });
  relief.finish(epoch);
  for_windows(given.rows(), [&](Range rows) { move(rows, given.slice(rows.begin, rows.size())); });
}

}  // namespace

Ghosts connect(const Comm& comm, const Partition& owners, Exchange exchange, Objective& objective) {
  std::vector<std::span<Row>> lists;
  for (const auto& term : objective.terms) lists.append_range(term->rows_read());
  return {comm, owners, exchange, lists};
}

LayoutState first_state(Matrix<float> coordinates) {
  const Matrix<float> zeros(coordinates.rows(), coordinates.cols(), 0.0F);
  return {0, std::move(coordinates), zeros, zeros};
}

void run_epochs(const Context& context, const Partition& owners, Objective& objective, const Ghosts& ghosts,
                int epochs, LayoutState& state, const std::function<void()>& pause) {
  Matrix<float>& map = state.coordinates;
  Matrix<float> known;
  Relief relief(context, owners, map.cols(), objective);
  while (state.epoch < epochs) {
    ghosts.share(map, known);
    const Epoch epoch{context, ghosts, state.epoch, owners.rows(), owners[context.comm.rank()], map, known};
    for (const auto& term : objective.terms) term->prepare(epoch);
    move_rows(epoch, objective, relief, state);
    context.observer().progress(++state.epoch, epochs);
    if (state.epoch < epochs) pause();
  }
}

}  // namespace flatland
