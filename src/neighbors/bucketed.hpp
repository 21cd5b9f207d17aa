#pragma once

#include "neighbors/k_means.hpp"
#include "neighbors/space.hpp"

namespace flatland {

/// The points, renumbered bucket by bucket. The order depends on the data alone; each rank holds whole
/// buckets and about the same number of rows.
struct Bucketed {
  Space space;
  /// One column: each row's number in the input.
  Matrix<Row> order;
  Centroids centroids;
  Partition bucket_owners;
  /// One column: the rows of each of this rank's buckets.
  Matrix<Range> extents;
  /// Each row's nearest centres, if the plan keeps any.
  Nearest near_centres;

  /// Collective. Where some buckets of any ranks lie.
  std::vector<BucketPlace> places_of(const Comm& comm, std::span<const Row> buckets) const;
  /// Collective. The buckets of a few rows, which are the same on every rank.
  std::vector<Row> buckets_of(const Comm& comm, std::span<const Row> rows) const;
};

/// Teams grow so that no rank holds more centres than a small share of its rows.
CentrePlan plan_centres(Index rows, Index cols, Index ranks);

/// Collective. This uses the source up.
Bucketed sort_into_buckets(const Context& context, const RowSource& source, const Metric& metric,
                           std::optional<CentrePlan> plan = std::nullopt);

}  // namespace flatland
