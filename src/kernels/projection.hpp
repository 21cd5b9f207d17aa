#pragma once

#include <span>

#include "core/fixed_point.hpp"
#include "flatland/matrix.hpp"

namespace flatland::kernels {

/// A basis has a multiple of this many columns.
inline constexpr Index kBasisColumns = 16;

/// A row's non-zero values. Skipping the zeros lets sparse data and images share one kernel with dense data.
struct Nonzeros {
  std::span<const Row> columns;
  const float* values;
};

/// Moves a row's non-zero values to its front, and writes their columns.
Nonzeros compact(std::span<float> row, Row* columns);

/// rows * basis. A row's bits do not depend on its companions.
Matrix<float> project(std::span<const Nonzeros> rows, MatrixView<const float> basis);

/// The same for one dense row, in a Buffer, and a few directions that are rows.
void project_dense(std::span<const float> row, MatrixView<const float> directions, float* projected);

/// sums += transpose(rows) * projected, with each term rounded by `snap`.
void add_outer_products(std::span<const Nonzeros> rows, MatrixView<const float> projected, FixedPoint snap,
                        MatrixView<double> sums);

}  // namespace flatland::kernels
