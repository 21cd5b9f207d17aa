#pragma once

#include "layout/objective.hpp"

namespace flatland {

// Each call is collective, and takes this rank's rows.

Matrix<float> random_start(const Context& context, Range own_rows, Index dims);

/// Centres a map and scales it so that nine tenths lie within `radius` along each axis. Far outliers are
/// drawn in, and a little noise parts points that coincide.
void fit_start(const Context& context, const Partition& owners, float radius, Matrix<float>& map);

/// Smooths a map along the edges, which turns it towards the graph's spectral embedding. The number of rounds
/// is fixed, so the time is bounded, and pieces of the graph keep the arrangement that they came with.
void smooth_start(const Context& context, const Partition& owners, const EdgeTable& edges,
                  const Ghosts& ghosts, int rounds, Matrix<float>& map);

}  // namespace flatland
