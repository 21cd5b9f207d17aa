#include "kernels/distances.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/distances.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/distances-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

/// Several rows at once hide the latency of each one's sum.
template <Distance kDistance, int kRows>
HWY_INLINE void distances_to(std::span<const float> query, MatrixView<const float> rows, const Row* chosen,
                             float* out) {
  const Index cols = rows.cols();
  std::array<DistanceSum<kDistance>, kRows> sums;
  // Value-initialising leaves a NEON vector undefined.
  for (auto& sum : sums) sum = {splat(0), splat(0)};
  Index col = 0;
  for (; col + kLanes <= cols; col += kLanes) {
    const Floats from = load(&query[col]);
    for (int row = 0; row < kRows; ++row) sums[row].add(from, load(&rows(chosen[row], col)));
  }
  if (col < cols) {
    const Floats from = load_first(&query[col], cols - col);
    for (int row = 0; row < kRows; ++row)
      sums[row].add(from, load_first(&rows(chosen[row], col), cols - col));
  }
  for (int row = 0; row < kRows; ++row) out[row] = sums[row].result();
}

template <Distance kDistance>
void distances_of(std::span<const float> query, MatrixView<const float> rows, std::span<const Row> chosen,
                  float* out) {
  constexpr int kRowsAtOnce = 4;
  Index at = 0;
  for (; at + kRowsAtOnce <= std::ssize(chosen); at += kRowsAtOnce) {
    distances_to<kDistance, kRowsAtOnce>(query, rows, &chosen[at], out + at);
  }
  for (; at < std::ssize(chosen); ++at) distances_to<kDistance, 1>(query, rows, &chosen[at], out + at);
}

void distances(Distance distance, std::span<const float> query, MatrixView<const float> rows,
               std::span<const Row> chosen, float* out) {
  switch (distance) {
    case Distance::kSquaredEuclidean:
      return distances_of<Distance::kSquaredEuclidean>(query, rows, chosen, out);
    case Distance::kManhattan:
      return distances_of<Distance::kManhattan>(query, rows, chosen, out);
    case Distance::kMismatches:
      return distances_of<Distance::kMismatches>(query, rows, chosen, out);
    case Distance::kJaccard:
      return distances_of<Distance::kJaccard>(query, rows, chosen, out);
  }
}

}  // namespace flatland::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flatland::kernels {

HWY_EXPORT(distances);

void distances(Distance distance, std::span<const float> query, MatrixView<const float> rows,
               std::span<const Row> chosen, float* out) {
  HWY_DYNAMIC_DISPATCH(distances)(distance, query, rows, chosen, out);
}

}  // namespace flatland::kernels
#endif
