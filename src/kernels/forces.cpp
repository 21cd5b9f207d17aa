#include "kernels/forces.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/forces.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/partners-inl.hpp"
#include "kernels/powers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

/// A law's c(s), with its constants ready in vectors.
template <PairLaw::Kind kKind>
class Coefficient {
 public:
  HWY_INLINE explicit Coefficient(const PairLaw& law)
      : a_(splat(law.a)),
        b_(splat(law.b)),
        core_(splat(law.core)),
        near_linear_(kKind == PairLaw::kUmapAttraction ? SmallPower(1 / law.a, 1 - law.b)
                                                       : SmallPower(law.a, law.b - 1)) {}

  /// weight * c(s). True division, unlike the fast reciprocal, gives the same bits on every processor.
  HWY_INLINE Floats operator()(Floats s, Floats weight) const {
    const Floats one = splat(1);
    if constexpr (kKind == PairLaw::kSpring) {
      return weight;
    } else if constexpr (kKind == PairLaw::kCauchy) {
      return weight / hn::MulAdd(a_, s, one);
    } else if constexpr (kKind == PairLaw::kSquaredCauchy) {
      return weight / (hn::MulAdd(a_, s, one) * hn::MulAdd(a_, s, one));
    } else if constexpr (kKind == PairLaw::kStudent) {
      return weight * rough_power(hn::MulAdd(a_, s, one), hn::Neg(b_));
    } else if constexpr (kKind == PairLaw::kUmapAttraction) {
      return weight / (near_linear_(s) + s);
    } else if constexpr (kKind == PairLaw::kUmapRepulsion) {
      s = hn::Max(s, core_);
      return weight / hn::MulAdd(near_linear_(s), s * s, s);
    } else {
      s = hn::Max(s, core_);
      return weight / ((s + splat(0.1F)) * (s + one));
    }
  }

 private:
  Floats a_;
  Floats b_;
  Floats core_;
  /// a s^(b - 1), or for the attraction its inverse.
  SmallPower near_linear_;
};

template <PairLaw::Kind kTried = PairLaw::kSpring, class Work>
HWY_INLINE void with_kind(PairLaw::Kind kind, Work work) {
  if (kind == kTried) return work(std::integral_constant<PairLaw::Kind, kTried>());
  if constexpr (kTried != PairLaw::kLargeVisRepulsion)
    with_kind<static_cast<PairLaw::Kind>(kTried + 1)>(kind, work);
}

template <PairLaw::Kind kKind, Index kDims>
HWY_FLATTEN void pair_forces(const PairLaw law, const Pairs pairs, const float* strengths,
                             MatrixView<float> forces) {
  const Coefficient<kKind> coefficient(law);
  for_anchor_lanes(pairs, [&](const AnchorLanes& lanes) HWY_ATTR {
    Vectors<kDims> sum(forces.cols());
    sum.clear();
    lanes.for_partners<kDims>([&](Index entry, const Vectors<kDims>& gaps, Floats s)
                                  HWY_ATTR { sum.add(gaps, coefficient(s, load(pairs.weights + entry))); });
    lanes.add_to(forces, sum, [&](Index anchor) { return strengths[anchor]; });
  });
}

void add_pair_forces(const PairLaw& law, const Pairs& pairs, const float* strengths,
                     MatrixView<float> forces) {
  with_kind(law.kind, [&](auto kind) HWY_ATTR {
    with_dims(forces.cols(), [&](auto dims) HWY_ATTR {
      pair_forces<decltype(kind)::value, decltype(dims)::value>(law, pairs, strengths, forces);
    });
  });
}

template <PairLaw::Kind kKind>
HWY_FLATTEN void pair_sums(const PairLaw law, const Pairs pairs, MatrixView<float> sums) {
  const Coefficient<kKind> coefficient(law);
  for_anchor_lanes(pairs, [&](const AnchorLanes& lanes) HWY_ATTR {
    Vectors<1> sum(1);
    sum.clear();
    lanes.for_partners<0>([&](Index entry, const Vectors<0>& /*gaps*/, Floats s)
                              HWY_ATTR { sum.along[0] += coefficient(s, load(pairs.weights + entry)); });
    lanes.add_to(sums, sum);
  });
}

void sum_pair_law(const PairLaw& law, const Pairs& pairs, float* sums) {
  with_kind(law.kind, [&](auto kind) HWY_ATTR {
    pair_sums<decltype(kind)::value>(law, pairs, {sums, pairs.anchors.rows(), 1});
  });
}

}  // namespace flatland::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flatland::kernels {

HWY_EXPORT(add_pair_forces);
HWY_EXPORT(sum_pair_law);

void add_pair_forces(const PairLaw& law, const Pairs& pairs, const float* strengths,
                     MatrixView<float> forces) {
  HWY_DYNAMIC_DISPATCH(add_pair_forces)(law, pairs, strengths, forces);
}

void sum_pair_law(const PairLaw& law, const Pairs& pairs, float* sums) {
  HWY_DYNAMIC_DISPATCH(sum_pair_law)(law, pairs, sums);
}

}  // namespace flatland::kernels
#endif
