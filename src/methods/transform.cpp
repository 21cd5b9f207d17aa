#include "flatland/transform.hpp"

#include "comm/rows.hpp"
#include "core/fail.hpp"
#include "graph/weights.hpp"
#include "layout/placement.hpp"
#include "methods/pca.hpp"
#include "neighbors/search.hpp"

namespace flatland {
namespace {

constexpr Index kPlacementNeighbors = 15;
constexpr double kPlacementPerplexity = 5;

/// Ties go by a row's values, since its number depends on the batch.
Buffer<Row> ids_from_values(Matrix<float>& rows) {
  Buffer<Row> ids(rows.rows());
  for_rows(rows.rows(), [&](Index row) {
    for (float& value : rows.row(row)) value += 0.0F;  // makes -0 into 0
    ids[row] = static_cast<Row>(hash_bytes(std::as_bytes(rows.row(row))));
  });
  return ids;
}

Neighbors nearest_fitted(const Context& context, const Bucketed& fitted, const RowSource& source,
                         const SearchOptions& options) {
  const Phase phase(context, "neighbors");
  SearchGoal goal = search_goal(options, std::min(kPlacementNeighbors, fitted.space.owners.rows() - 1), true);
  goal.least_judged = static_cast<Index>(kPlacementPerplexity);
  Matrix<float> rows = source.read(Range{0, source.rows});
  const Buffer<Row> ids = ids_from_values(rows);
  return search_for(context, fitted, goal, {rows, ids});
}

}  // namespace

Matrix<float> transform(MPI_Comm communicator, Points fitted, MatrixView<const float> map, Points new_points,
                        const EmbedOptions& options, Observer* observer) {
  const Context context(Comm(communicator), options, observer);
  const Comm& comm = context.comm;
  const Partition owners = comm.partition(fitted.rows());
  if (comm.any(map.rows() != fitted.rows())) {
    fail("the map has {} rows, but the points that it was drawn from have {}", comm.sum(map.rows()),
         owners.rows());
  }
  if (comm.any(new_points.cols() != fitted.cols())) {
    fail("the new points have {} columns, but those of the map have {}", new_points.cols(), fitted.cols());
  }
  std::optional<Phase> phase(std::in_place, context, "reduce");
  const SpaceTransform space(context, fitted, options);
  const RowSource placed = space.further_rows(comm, std::move(new_points));
  RowSource reference = space.rows(std::move(fitted));
  if (find_method(options.method).objective == nullptr)
    return pca_map(context, reference, placed, space.metric(), map.cols());

  phase.emplace(context, "bucket");
  CentrePlan plan = plan_centres(owners.rows(), reference.cols, comm.size());
  // New rows are mostly fewer than the fitted ones, so quick sorting is worth more than small buckets.
  plan.count = divide_up(plan.count, 2);
  plan.kept = 0;
  const Bucketed bucketed = sort_into_buckets(context, std::exchange(reference, {}), space.metric(), plan);
  phase.reset();
  const Neighbors neighbors = nearest_fitted(context, bucketed, placed, options);

  phase.emplace(context, "place");
  const Graph weights = perplexity_weights(neighbors, neighbors.indices.cols(), kPlacementPerplexity, 0);
  const Matrix<float> sorted_map = RowRoute(comm, owners, bucketed.order.values()).fetch(map);
  return place_among_neighbors(
      weights, RowRoute(comm, bucketed.space.owners, weights.columns).fetch<float>(sorted_map));
}

}  // namespace flatland
