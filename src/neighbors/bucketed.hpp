#pragma once

#include "neighbors/centroids.hpp"
#include "neighbors/space.hpp"

namespace flatland {

/// The points, renumbered bucket by bucket. The order depends on the data alone; each rank holds whole
/// buckets and about the same number of rows.
struct Bucketed {
  Space space;
  /// One column: each row's number in the input.
  Matrix<Row> order;
  Centroids centroids;
  /// The rows of each bucket.
  Partition buckets;
  /// The buckets of this rank.
  Range own_buckets;
};

/// Small buckets waste fewer comparisons, but each visit has a cost of its own, which narrow rows feel more.
Index rows_per_bucket(Index cols);

/// Collective.
Bucketed sort_into_buckets(const Context& context, const RowSource& source, const Metric& metric);

/// Collective. Moves row i of the source to row places[i] of a matrix that is cut as `owners` says.
Matrix<float> move_rows(const Comm& comm, const RowSource& source, std::span<const Row> places,
                        const Partition& owners);

}  // namespace flatland
