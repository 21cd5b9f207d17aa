#include "layout/epochs.hpp"

#include <array>

#include "kernels/forces.hpp"

namespace flatland {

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
  while (state.epoch < epochs) {
    ghosts.share(map, known);
    const Epoch epoch{context, ghosts, state.epoch, owners.rows(), owners[context.comm.rank()], map, known};
    for (const auto& term : objective.terms) term->prepare(epoch);
    const kernels::Step step = objective.step(state.epoch);
    // Rows move at once, since other rows read them only in `known`.
    for_windows(map.rows(), [&](Range rows) {
      std::array<float, kWindowRows * kernels::kMostDims> values;
      const MatrixView<float> forces(values.data(), rows.size(), map.cols());
      std::ranges::fill(forces.values(), 0.0F);
      for (const auto& term : objective.terms) term->add(epoch, rows, forces);
      take_step(step, {forces.size(), forces.data(), &map(rows.begin, 0), &state.velocity(rows.begin, 0),
                       &state.scale(rows.begin, 0)});
    });
    context.observer().progress(++state.epoch, epochs);
    if (state.epoch < epochs) pause();
  }
}

}  // namespace flatland
