#include "neighbors/metric.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/fail.hpp"

namespace flatland {

using kernels::Distance;

const MetricKind& find_metric(std::string_view name) {
  static constexpr std::array<MetricKind, 6> kMetrics{{
      {"euclidean", Distance::kSquaredEuclidean, RowTransform::kNone},
      {"cosine", Distance::kSquaredEuclidean, RowTransform::kNormalise},
      {"correlation", Distance::kSquaredEuclidean, RowTransform::kCentreAndNormalise},
      {"manhattan", Distance::kManhattan, RowTransform::kNone},
      {"hamming", Distance::kMismatches, RowTransform::kNone},
      {"jaccard", Distance::kJaccard, RowTransform::kBinarise},
  }};
  return find_named(kMetrics, name, "metric");
}

Metric MetricKind::scaled(double scale, Index cols) const {
  if (kernel == Distance::kMismatches) return {kernel, false, 1 / static_cast<double>(cols)};
  if (kernel != Distance::kSquaredEuclidean) return {kernel, false, 1 / scale};
  if (transform == RowTransform::kNone) return {kernel, true, 1 / scale};
  // Between unit vectors, 1 - cos is half the squared distance.
  return {kernel, false, 0.5 / (scale * scale)};
}

float Metric::distance(float kernel_value) const {
  return take_root ? std::sqrt(kernel_value) : kernel_value;
}

float Metric::reach_of_other(float kernel_value, std::span<const float> query) const {
  constexpr float kRoundingRoom = 1.0001F;
  if (kernel == Distance::kManhattan) return kRoundingRoom * kernel_value * kernel_value;
  if (kernel == Distance::kMismatches) return kRoundingRoom * kernel_value * widest_gap;
  if (kernel_value >= 1) return std::numeric_limits<float>::infinity();
  // The union holds at most the query's ones and all the mismatches.
  const float ones = std::reduce(query.begin(), query.end());
  return kRoundingRoom * ones * kernel_value / (1 - kernel_value);
}

}  // namespace flatland
