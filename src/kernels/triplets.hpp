#pragma once

#include <bit>

#include "kernels/forces.hpp"

namespace flatland::kernels {

/// The upper half of a float. A large map's epochs wait for memory, most of which holds the weights.
using TripletWeight = std::uint16_t;

/// To 0.4%.
inline TripletWeight triplet_weight(float weight) {
  return static_cast<TripletWeight>((std::bit_cast<std::uint32_t>(weight) + 0x8000) >> 16);
}

/// Each anchor has a multiple of kSliceLanes near partners. It goes through them several times, with another
/// far partner for each triplet.
struct Triplets {
  MatrixView<const float> anchors;
  /// For each anchor, rows of `map`. The first `inliers` are its neighbours.
  MatrixView<const Row> near;
  Index inliers;
  /// Rows of `map` that have an anchor as an inlier, and where each anchor's begin. The last start is an end,
  /// and kSliceLanes more rows follow it.
  std::span<const Row> listers;
  std::span<const Index> lister_starts;
  MatrixView<const float> map;
  /// After the axes it has a row for each point's squared distance to an inlier of its own.
  Pool far;
  /// Where each anchor's far partners start.
  const Row* far_starts;
  /// A row for each anchor, in the order of its far partners.
  MatrixView<const TripletWeight> weights;
};

/// Adds minus the gradient of the loss w (1 + s_near) / (2 + s_near + s_far), summed over the triplets.
///
/// A point is also the inlier and the outlier of other anchors' triplets, which no rank could gather. Its own
/// triplets with inliers stand in for those. Its listers, in turn, take the places of its inliers and become
/// the anchors, so that each pull has its counterpart. A far partner becomes the anchor too.
void add_triplet_forces(const Triplets& triplets, MatrixView<float> forces);

}  // namespace flatland::kernels
