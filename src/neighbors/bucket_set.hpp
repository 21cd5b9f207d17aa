#pragma once

#include <array>
#include <vector>

#include "comm/comm.hpp"
#include "comm/numbering.hpp"
#include "kernels/bit_rows.hpp"
#include "kernels/panels.hpp"
#include "neighbors/metric.hpp"

namespace flatland {

/// A bucket within a larger set of rows.
struct BucketPlace {
  Row number;
  Range rows;
  /// Points that other buckets may be coded about too, the most widely shared first, or null. A query is
  /// coded once for all the buckets of one origin.
  std::array<const float*, 2> origins = {};
};

/// Every part is a bucket.
std::vector<BucketPlace> bucket_places(const Partition& parts);

/// Collective. The rows of some buckets of a distributed matrix, one after another.
Matrix<float> fetch_buckets(const Comm& comm, MatrixView<const float> own, const Partition& owners,
                            std::span<const BucketPlace> places);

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

  /// `points` holds the rows of the buckets `held`, one after another. They and the origins must outlive this
  /// object.
  BucketSet(MatrixView<const float> points, std::span<const BucketPlace> held, const Metric& metric = {});
  BucketSet(const BucketSet&) = delete;
  BucketSet& operator=(const BucketSet&) = delete;

  const std::vector<Bucket>& buckets() const { return buckets_; }
  Index widest_panel() const { return widest_panel_; }

  static constexpr Row kAbsent = Numbering::kAbsent;
  /// Where a bucket of the larger set stands in buckets(). Empty ones are absent too.
  Row place_of(Row bucket) const { return places_[bucket]; }

 private:
  std::vector<Bucket> buckets_;
  Numbering places_;
  Index widest_panel_ = 0;
  Matrix<float> centres_;
  Matrix<std::int32_t> codes_;
  Buffer<float> squared_lengths_;
  Buffer<float> code_units_;
};

}  // namespace flatland
