#pragma once

#include <string_view>

#include "kernels/distances.hpp"

namespace flatland {

/// Links a user's metric to the kernel that ranks pairs in the same order.
struct Metric {
  kernels::Distance kernel = kernels::Distance::kSquaredEuclidean;
  bool take_root = true;
  /// Undoes the scaling of the points.
  double unit = 1;
  /// For mismatches: the largest squared difference that one column can hold.
  float widest_gap = 1;

  /// A kernel's value as a distance, in units of `unit`.
  float distance(float kernel_value) const;

  /// The largest squared Euclidean distance from `query` of a row whose kernel value is at most
  /// `kernel_value`.
  float euclidean_reach(float kernel_value, std::span<const float> query) const {
    return kernel == kernels::Distance::kSquaredEuclidean ? kernel_value
                                                          : reach_of_other(kernel_value, query);
  }
  /// The same for the other kernels.
  float reach_of_other(float kernel_value, std::span<const float> query) const;
};

/// What is done to each row so that the kernel gives the metric.
enum class RowTransform { kNone, kNormalise, kCentreAndNormalise, kBinarise };

struct MetricKind {
  std::string_view name;
  kernels::Distance kernel;
  RowTransform transform;

  /// The metric of `cols` columns that were multiplied by `scale`.
  Metric scaled(double scale, Index cols) const;
};

const MetricKind& find_metric(std::string_view name);

}  // namespace flatland
