#include "kernels/density.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/density.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/partners-inl.hpp"
#include "kernels/powers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

HWY_INLINE Floats similarity(const PairLaw& law, Floats s) {
  return splat(1) / hn::MulAdd(splat(law.a), rough_power(s, splat(law.b)), splat(1));
}

template <Index kDims>
HWY_FLATTEN void similarities(const PairLaw law, const Pairs pairs, MatrixView<float> totals) {
  const Ints no_pair = hn::BitCast(IntTag(), splat(kNoPair));
  for_anchor_lanes(pairs, [&](const AnchorLanes& lanes) HWY_ATTR {
    Vectors<2> sums(2);
    sums.clear();
    lanes.for_partners<kDims>([&](Index entry, const Vectors<kDims>& /*gaps*/, Floats s) HWY_ATTR {
      const auto is_filler = hn::BitCast(IntTag(), load(pairs.weights + entry)) == no_pair;
      const Floats q = hn::IfThenZeroElse(hn::RebindMask(FloatTag(), is_filler), similarity(law, s));
      sums.along[0] += q;
      sums.along[1] = hn::MulAdd(q, s, sums.along[1]);
    });
    lanes.add_to(totals, sums);
  });
}

void sum_similarities(const PairLaw& law, const Pairs& pairs, MatrixView<float> sums) {
  with_dims(pairs.anchors.cols(),
            [&](auto dims) HWY_ATTR { similarities<decltype(dims)::value>(law, pairs, sums); });
}

template <Index kDims>
HWY_FLATTEN void density_forces(const PairLaw law, const Pairs pairs, const DensityFactors factors,
                                MatrixView<float> forces) {
  for_anchor_lanes(pairs, [&](const AnchorLanes& lanes) HWY_ATTR {
    Vectors<2> own(2);
    own.gather(factors.of_anchors, lanes.anchors());
    Vectors<kDims> sum(forces.cols());
    sum.clear();
    lanes.for_partners<kDims>([&](Index entry, const Vectors<kDims>& gaps, Floats s) HWY_ATTR {
      Vectors<2> other(2);
      other.gather(factors.of_partners, pairs.ends + entry);
      const Floats q = similarity(law, s);
      const Floats fall = splat(law.b) * q * (splat(1) - q);  // -s dq/ds
      const Floats slope =
          hn::MulAdd(own.along[0] + other.along[0], q - fall, (own.along[1] + other.along[1]) * fall / s);
      const Floats limit = load(pairs.weights + entry) * splat(factors.clip);
      for (Index dim = 0; dim < sum.dims(); ++dim)
        sum.along[dim] += hn::Clamp(gaps.along[dim] * (slope + slope), hn::Neg(limit), limit);
    });
    lanes.add_to(forces, sum);
  });
}

void add_density_forces(const PairLaw& law, const Pairs& pairs, const DensityFactors& factors,
                        MatrixView<float> forces) {
  with_dims(forces.cols(),
            [&](auto dims) HWY_ATTR { density_forces<decltype(dims)::value>(law, pairs, factors, forces); });
}

}  // namespace flatland::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flatland::kernels {

HWY_EXPORT(sum_similarities);
HWY_EXPORT(add_density_forces);

void sum_similarities(const PairLaw& law, const Pairs& pairs, MatrixView<float> sums) {
  HWY_DYNAMIC_DISPATCH(sum_similarities)(law, pairs, sums);
}

void add_density_forces(const PairLaw& law, const Pairs& pairs, const DensityFactors& factors,
                        MatrixView<float> forces) {
  HWY_DYNAMIC_DISPATCH(add_density_forces)(law, pairs, factors, forces);
}

}  // namespace flatland::kernels
#endif
