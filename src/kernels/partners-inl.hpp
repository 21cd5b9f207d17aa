// Highway includes this once for each instruction set, hence the unusual guard.
#if defined(FLATLAND_PARTNERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FLATLAND_PARTNERS_INL
#undef FLATLAND_PARTNERS_INL
#else
#define FLATLAND_PARTNERS_INL
#endif

#include "kernels/forces.hpp"
#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

/// Added to every squared distance, so that no law divides by zero.
inline constexpr float kTouching = 1e-12F;

/// One vector for each dimension. Two and three are compiled apart, to stay in registers; 0 is any other.
template <Index kDims>
struct Vectors {
  std::array<Floats, kDims == 0 ? kMostDims : kDims> along;
  Index given_dims;

  HWY_INLINE explicit Vectors(Index count) : given_dims(count) {}
  HWY_INLINE Index dims() const { return kDims == 0 ? given_dims : kDims; }

  HWY_INLINE void clear() {
    for (Index dim = 0; dim < dims(); ++dim) along[dim] = splat(0);
  }

  /// Becomes the vectors from the anchor to some partners. Returns their squared lengths plus `offset`.
  HWY_INLINE Floats point(const float* anchor, Partners partners, Index first, Floats offset) {
    for (Index dim = 0; dim < dims(); ++dim) {
      along[dim] = load(&partners(dim, first)) - splat(anchor[dim]);
      offset = hn::MulAdd(along[dim], along[dim], offset);
    }
    return offset;
  }

  HWY_INLINE void add(const Vectors& other, Floats factor) {
    for (Index dim = 0; dim < dims(); ++dim) along[dim] = hn::MulAdd(other.along[dim], factor, along[dim]);
  }

  HWY_INLINE void scale_and_clip(Floats factor, float clip) {
    for (Index dim = 0; dim < dims(); ++dim)
      along[dim] = hn::Clamp(along[dim] * factor, splat(-clip), splat(clip));
  }

  HWY_INLINE void add_totals_to(float* force, float strength) const {
    for (Index dim = 0; dim < dims(); ++dim) force[dim] += strength * total(along[dim]);
  }
};

/// Calls add_pulls(anchor, sum) for each row of `forces`, and adds to it the sum's totals times its strength.
/// Totals are taken for many anchors at once: one at a time, they would clog the processor while they wait.
template <Index kDims, class AddPulls>
HWY_INLINE void sum_for_anchors(const float* strengths, MatrixView<float> forces, AddPulls add_pulls) {
  constexpr Index kAnchorsAtOnce = kDims == 0 ? 1 : 32;
  std::array<decltype(Vectors<kDims>::along), kAnchorsAtOnce> sums;
  for (Index first = 0; first < forces.rows(); first += kAnchorsAtOnce) {
    const Index count = std::min(kAnchorsAtOnce, forces.rows() - first);
    Vectors<kDims> sum(forces.cols());
    for (Index at = 0; at < count; ++at) {
      sum.clear();
      add_pulls(first + at, sum);
      for (Index dim = 0; dim < sum.dims(); ++dim) sums[at][dim] = sum.along[dim];
    }
    for (Index at = 0; at < count; ++at) {
      for (Index dim = 0; dim < sum.dims(); ++dim)
        forces(first + at, dim) += strengths[first + at] * total(sums[at][dim]);
    }
  }
}

template <class Work>
HWY_INLINE void with_dims(Index dims, Work work) {
  if (dims == 2) return work(std::integral_constant<Index, 2>());
  if (dims == 3) return work(std::integral_constant<Index, 3>());
  work(std::integral_constant<Index, 0>());
}

/// Calls visitor(first, weights) for each vector of partners in a run; lanes past its end weigh nothing.
template <class Visitor>
HWY_INLINE void for_vectors(Range run, const float* weights, Visitor visitor) {
  Index at = run.begin;
  for (; at + kLanes <= run.end; at += kLanes) visitor(at, load(weights + at));
  if (at < run.end) visitor(at, load_first(weights + at, run.end - at));
}

}  // namespace flatland::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
