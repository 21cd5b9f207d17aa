#pragma once

#include <array>

#include "flatland/matrix.hpp"

namespace flatland::kernels {

/// For each row of two blocks, the sum of its Euclidean distances to all rows of the other block. Each
/// distance is taken once and serves both.
struct MutualSums {
  /// Short runs keep a float sum accurate.
  static constexpr Index kMostRows = 512;

  MutualSums(MatrixView<const float> first, MatrixView<const float> second);

  alignas(64) std::array<float, kMostRows> of_first{};
  alignas(64) std::array<float, kMostRows> of_second{};
};

}  // namespace flatland::kernels
