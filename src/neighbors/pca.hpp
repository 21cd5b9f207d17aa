#pragma once

#include <vector>

#include "comm/context.hpp"
#include "neighbors/row_source.hpp"

namespace flatland {

enum class PcaEffort {
  /// From a small sample, without outliers: enough for a starting map.
  kRough,
  kAccurate,
};

/// The first principal components of all ranks' rows, by randomised subspace iteration.
class Projection {
 public:
  /// Collective. Components past the data's rank are zero.
  Projection(const Context& context, const RowSource& source, Index components, PcaEffort effort);

  Index components() const { return std::ssize(projected_mean_); }
  /// The rows on the components, centred.
  Matrix<float> apply(const RowSource& source) const;
  /// The same but for rounding, and faster for a few components.
  Matrix<float> apply_dense(MatrixView<const float> points) const;

 private:
  Matrix<float> basis_;
  std::vector<float> projected_mean_;
};

/// Collective. This rank's rows on the first principal components of all rows.
Matrix<float> principal_components(const Context& context, MatrixView<const float> points, Index components,
                                   PcaEffort effort);

}  // namespace flatland
