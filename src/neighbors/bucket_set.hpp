#pragma once

#include <vector>

#include "kernels/bit_rows.hpp"
#include "kernels/panels.hpp"
#include "neighbors/metric.hpp"

namespace flatland {

/// Some of the buckets of a larger set of rows, ready to be scanned.
class BucketSet {
 public:
  struct Bucket {
    MatrixView<const float> points;
    /// The number of its first row in the larger set.
    Row first_id;
    kernels::Panel panel;
    /// Empty unless the metric is Jaccard, under which estimates rule few rows out.
    kernels::BitRows bits = {};
  };

  /// `points` holds the rows of the buckets `held`, one after another, and must outlive this object.
  BucketSet(MatrixView<const float> points, const Partition& all_buckets, std::span<const Row> held,
            const Metric& metric = {});
  BucketSet(const BucketSet&) = delete;
  BucketSet& operator=(const BucketSet&) = delete;

  const std::vector<Bucket>& buckets() const { return buckets_; }
  Index widest_panel() const { return widest_panel_; }

  static constexpr Row kAbsent = ~Row{0};
  /// Where a bucket of the larger set stands in buckets(). Empty ones are absent too.
  Row place_of(Row bucket) const { return places_[bucket]; }

 private:
  std::vector<Bucket> buckets_;
  std::vector<Row> places_;
  Index widest_panel_ = 0;
  Matrix<float> centres_;
  Matrix<std::int32_t> codes_;
  Buffer<float> squared_lengths_;
  Buffer<float> code_units_;
};

}  // namespace flatland
