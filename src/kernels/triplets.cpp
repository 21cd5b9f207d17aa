#include "kernels/triplets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/triplets.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/partners-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

/// Times one of 1 + s_near and 1 + s_far, it is the size of the loss's derivative by the other.
HWY_INLINE Floats steepness(Floats weight, Floats near, Floats far) {
  return weight / ((near + far) * (near + far));
}

HWY_INLINE Floats load_weights(const TripletWeight* weights) {
  const auto halves = hn::LoadU(hn::Rebind<TripletWeight, IntTag>(), weights);
  return hn::BitCast(FloatTag(), hn::ShiftLeft<16>(hn::PromoteTo(IntTag(), halves)));
}

/// In a large map the near partners of the anchors to come are not in the cache.
HWY_INLINE void prefetch_after(const Triplets& triplets, Index anchor) {
  constexpr Index kAnchorsAhead = 4;
  if (triplets.map.rows() <= kMostCachedRows || anchor + kAnchorsAhead >= triplets.near.rows()) return;
  for (const Row row : triplets.near.row(anchor + kAnchorsAhead).first(triplets.inliers))
    hwy::Prefetch(&triplets.map(row, 0));
  const auto starts = triplets.lister_starts.subspan(anchor + kAnchorsAhead);
  for (Index at = starts[0]; at < starts[1]; ++at) hwy::Prefetch(&triplets.map(triplets.listers[at], 0));
}

/// Adds half the forces of the triplets of one vector of near partners.
template <Index kDims>
HWY_INLINE void add_triplets_of(const Triplets& triplets, Index anchor, Index slot, Vectors<kDims>& sum) {
  const Index dims = sum.dims();
  const Floats one = splat(1);
  Vectors<kDims> place(dims);
  place.fill(&triplets.anchors(anchor, 0));
  Vectors<kDims> to_near(dims);
  to_near.gather(triplets.map, &triplets.near(anchor, slot));
  const Floats near = to_near.point_from(place, one);
  const Floats is_inlier = first_lanes(one, std::max<Index>(0, triplets.inliers - slot));

  Floats pull = splat(0);
  for (Index at = slot; at < triplets.weights.cols(); at += triplets.near.cols()) {
    const Index partner = triplets.far_starts[anchor] + at;
    const Floats weight = load_weights(&triplets.weights(anchor, at));
    Vectors<kDims> to_far(dims);
    to_far.read(triplets.far, partner);
    const Floats far = to_far.point_from(place, one);
    const Floats as_anchor = steepness(weight, near, far);
    pull = hn::MulAdd(as_anchor, far, pull);

    const Floats near_of_far = load(&triplets.far(dims, partner)) + one;
    const Floats push_as_outlier = steepness(weight * is_inlier * near_of_far, near_of_far, far);
    sum.add(to_far, hn::NegMulSub(as_anchor, near, push_as_outlier));
  }
  sum.add(to_near, pull);
}

/// Adds half the pulls of a vector of listers, which borrow the far partners of the inliers from `slot` on.
template <Index kDims>
HWY_INLINE void add_pulls_of(const Triplets& triplets, Index anchor, Index slot, std::span<const Row> listers,
                             Vectors<kDims>& sum) {
  const Index dims = sum.dims();
  const Floats one = splat(1);
  Vectors<kDims> places(dims);
  places.gather(triplets.map, listers.data());
  Vectors<kDims> to_anchor(dims);
  to_anchor.fill(&triplets.anchors(anchor, 0));
  const Floats near = to_anchor.point_from(places, one);

  Floats pull = splat(0);
  for (Index at = slot; at < triplets.weights.cols(); at += triplets.near.cols()) {
    Vectors<kDims> to_far(dims);
    to_far.read(triplets.far, triplets.far_starts[anchor] + at);
    const Floats far = to_far.point_from(places, one);
    pull = hn::NegMulAdd(steepness(load_weights(&triplets.weights(anchor, at)), near, far), far, pull);
  }
  sum.add(to_anchor, first_lanes(pull, std::ssize(listers)));
}

template <Index kDims>
HWY_INLINE void add_listers(const Triplets& triplets, Index anchor, Vectors<kDims>& sum) {
  const Index end = triplets.lister_starts[anchor + 1];
  Index slot = 0;
  for (Index first = triplets.lister_starts[anchor]; first < end;) {
    const Index count = std::min({kLanes, triplets.inliers - slot, end - first});
    add_pulls_of(triplets, anchor, slot, triplets.listers.subspan(first, count), sum);
    first += count;
    slot = slot + kLanes < triplets.inliers ? slot + kLanes : 0;
  }
}

/// All anchors have as many triplets, so here the lanes hold one anchor's partners.
template <Index kDims>
HWY_FLATTEN void triplet_forces(const Triplets triplets, MatrixView<float> forces) {
  for (Index anchor = 0; anchor < forces.rows(); ++anchor) {
    prefetch_after(triplets, anchor);
    Vectors<kDims> sum(forces.cols());
    sum.clear();
    for (Index slot = 0; slot < triplets.near.cols(); slot += kLanes)
      add_triplets_of(triplets, anchor, slot, sum);
    add_listers(triplets, anchor, sum);
    for (Index dim = 0; dim < sum.dims(); ++dim) forces(anchor, dim) += 2 * total(sum.along[dim]);
  }
}

void add_triplet_forces(const Triplets& triplets, MatrixView<float> forces) {
  with_dims(forces.cols(),
            [&](auto dims) HWY_ATTR { triplet_forces<decltype(dims)::value>(triplets, forces); });
}

}  // namespace flatland::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flatland::kernels {

HWY_EXPORT(add_triplet_forces);

void add_triplet_forces(const Triplets& triplets, MatrixView<float> forces) {
  HWY_DYNAMIC_DISPATCH(add_triplet_forces)(triplets, forces);
}

}  // namespace flatland::kernels
#endif
