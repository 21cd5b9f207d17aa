#include "layout/triplet_forces.hpp"

#include "comm/rows.hpp"
#include "core/statistics.hpp"
#include "kernels/triplets.hpp"
#include "layout/pool.hpp"

namespace flatland {
namespace {

Grouped listers_of(const Comm& comm, const Partition& owners, const TripletSet& triplets) {
  const Matrix<Row> inliers = first_columns(triplets.near, triplets.inliers);
  Grouped listers = group_by_key(comm, owners, inliers);
  // The kernel reads whole vectors.
  if (inliers.rows() > 0) listers.items.resize(listers.items.size() + kernels::kSliceLanes, inliers(0, 0));
  return listers;
}

}  // namespace

TripletForces::TripletForces(const Comm& comm, const Partition& owners, TripletSet triplets)
    : triplets_(std::move(triplets)), listers_(listers_of(comm, owners, triplets_)) {}

std::shared_ptr<const EdgeTable> TripletForces::edges() const {
  const Index inliers = triplets_.inliers;
  Graph graph = graph_with_degrees(Buffer<Index>(triplets_.near.rows(), inliers));
  std::ranges::fill(graph.values, 1.0F);
  for_rows(graph.rows(),
           [&](Index row) { std::copy_n(&triplets_.near(row, 0), inliers, &graph.columns[row * inliers]); });
  return std::make_shared<EdgeTable>(std::move(graph));
}

void TripletForces::prepare(const Epoch& epoch) {
  // A far partner's inliers take turns.
  const auto squared_gap_to_inlier = [&](Index row) {
    const Row inlier = triplets_.near(row, (epoch.own_rows.begin + row + epoch.number) % triplets_.inliers);
    return static_cast<float>(squared_gap(epoch.own.row(row), epoch.known.row(inlier)));
  };
  pool_ = share_pool(epoch, triplets_.pool, triplets_.weights.cols(), squared_gap_to_inlier);
}

void TripletForces::add(const Epoch& epoch, Range rows, MatrixView<float> forces) {
  kernels::add_triplet_forces({.anchors = epoch.anchors(rows),
                               .near = triplets_.near.view().slice(rows.begin, rows.size()),
                               .inliers = triplets_.inliers,
                               .listers = listers_.items,
                               .lister_starts = listers_.places.starts().subspan(rows.begin, rows.size() + 1),
                               .map = epoch.known,
                               .far = pool_,
                               .far_starts = &triplets_.far_starts[rows.begin],
                               .weights = triplets_.weights.view().slice(rows.begin, rows.size())},
                              forces);
}

}  // namespace flatland
