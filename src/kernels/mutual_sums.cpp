#include "kernels/mutual_sums.hpp"

#include "core/partition.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mutual_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

inline constexpr Index kMutualVectors = 4;

/// `lanes` has a row for each column of the first block. `present` is 1 for its rows and 0 for the padding.
HWY_INLINE float add_distances_from(const float* point, MatrixView<const float> lanes, const float* present,
                                    float* of_lanes) {
  Floats of_point = splat(0);
  for (Index first = 0; first < lanes.cols(); first += kMutualVectors * kLanes) {
    std::array<Floats, kMutualVectors> squares;
    for (Floats& square : squares) square = splat(0);
    for (Index col = 0; col < lanes.rows(); ++col) {
      for (Index part = 0; part < kMutualVectors; ++part) {
        const Floats gap = load(&lanes(col, first + part * kLanes)) - splat(point[col]);
        squares[part] = hn::MulAdd(gap, gap, squares[part]);
      }
    }
    Floats run = splat(0);
    for (Index part = 0; part < kMutualVectors; ++part) {
      const Index at = first + part * kLanes;
      const Floats distances = hn::Sqrt(squares[part]);
      store(load(of_lanes + at) + distances, of_lanes + at);
      run = hn::MulAdd(distances, load(present + at), run);
    }
    of_point += run;
  }
  return total(of_point);
}

void add_mutual_sums(MatrixView<const float> first, MatrixView<const float> second, MutualSums& sums) {
  static_assert(MutualSums::kMostRows % (kMutualVectors * kLanes) == 0);
  Matrix<float> lanes(first.cols(), round_up(first.rows(), kMutualVectors * kLanes), 0.0F);
  alignas(64) std::array<float, MutualSums::kMostRows> present{};
  for (Index row = 0; row < first.rows(); ++row) {
    present[row] = 1;
    for (Index col = 0; col < first.cols(); ++col) lanes(col, row) = first(row, col);
  }
  for (Index row = 0; row < second.rows(); ++row) {
    sums.of_second[row] = add_distances_from(&second(row, 0), lanes, present.data(), sums.of_first.data());
  }
}

}  // namespace flatland::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flatland::kernels {

HWY_EXPORT(add_mutual_sums);

MutualSums::MutualSums(MatrixView<const float> first, MatrixView<const float> second) {
  HWY_DYNAMIC_DISPATCH(add_mutual_sums)(first, second, *this);
}

}  // namespace flatland::kernels
#endif
