#include "layout/triplet_forces.hpp"

#include "core/statistics.hpp"
#include "kernels/triplets.hpp"
#include "layout/pool.hpp"

namespace flatland {
namespace {

/// Collective. How often each of this rank's rows is an inlier, against the mean.
Buffer<float> inlier_popularity(const Comm& comm, const Partition& owners, const TripletSet& triplets) {
  const Range own = owners[comm.rank()];
  Buffer<Row> counts(own.size(), 0);
  std::vector<Row> remote;
  for (Index row = 0; row < own.size(); ++row) {
    for (const Row inlier : triplets.near.row(row).first(triplets.inliers)) {
      if (own.contains(inlier)) {
        ++counts[inlier - own.begin];
      } else {
        remote.push_back(inlier);
      }
    }
  }
  const Buffer<Row> remote_counts = RowRoute(comm, owners, remote).readers();
  // A row's own inliers stand in for those that list it, and do so only roughly.
  constexpr float kDoubt = 0.3F;
  Buffer<float> popularity(own.size());
  for_rows(own.size(), [&](Index row) {
    const float share =
        static_cast<float>(counts[row] + remote_counts[row]) / static_cast<float>(triplets.inliers);
    popularity[row] = kDoubt + (1 - kDoubt) * share;
  });
  return popularity;
}

}  // namespace

TripletForces::TripletForces(const Comm& comm, const Partition& owners, TripletSet triplets)
    : triplets_(std::move(triplets)), popularity_(inlier_popularity(comm, owners, triplets_)) {}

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
                               .popularity = &popularity_[rows.begin],
                               .map = epoch.known,
                               .far = pool_,
                               .far_starts = &triplets_.far_starts[rows.begin],
                               .weights = triplets_.weights.view().slice(rows.begin, rows.size())},
                              forces);
}

}  // namespace flatland
