#include "layout/triplet_forces.hpp"

#include "layout/pool.hpp"

namespace flatland {

void TripletForces::prepare(const Epoch& epoch) {
  pool_ = share_pool(epoch, epoch.own, triplets_.pool, triplets_.weights.cols());
}

void TripletForces::add(const Epoch& epoch, Range rows, MatrixView<float> forces) {
  const MatrixView<const Row> near(triplets_.near.columns.data(), epoch.own.rows(), triplets_.near_count);
  kernels::add_triplet_forces(
      {epoch.anchors(rows), near.slice(rows.begin, rows.size()), epoch.known, pool_,
       &triplets_.far_starts[rows.begin], triplets_.weights.view().slice(rows.begin, rows.size())},
      forces);
}

}  // namespace flatland
