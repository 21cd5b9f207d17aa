#pragma once

#include <memory>

#include "comm/context.hpp"
#include "neighbors/row_source.hpp"
#include "neighbors/scan.hpp"

namespace flatland {

/// The buckets' centres, the same on every rank. Near ones have near numbers and form groups, so that finding
/// a row's nearest centres does not take a comparison with them all.
class Centroids {
 public:
  /// Collective. k-means on a sample.
  static Centroids train(const Context& context, const RowSource& source, Index count);

  Index count() const { return centres_.rows(); }

  Nearest nearest(Queries queries, Index wanted) const;

 private:
  /// Collective.
  Centroids(const Comm& comm, const Matrix<float>& unordered);

  Matrix<float> centres_;
  Matrix<float> group_centres_;
  std::unique_ptr<BucketSet> groups_;
  std::unique_ptr<BucketSet> all_group_centres_;
};

}  // namespace flatland
