#include "kernels/forces.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/forces.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/partners-inl.hpp"
#include "kernels/powers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

/// Transposes four points at a time, which needs a quarter of the stores. Returns how many it did.
HWY_INLINE Index gather_in_plane(const float* map, std::span<const Row> chosen, float* xs, float* ys) {
  const hn::FixedTag<float, 4> four;
  const auto two_points = [&](Index at) HWY_ATTR {
    const hn::FixedTag<double, 1> point;
    const auto read = [&](Row row) HWY_ATTR {
      return hn::BitCast(point, hn::LoadU(hn::FixedTag<float, 2>(), map + std::size_t{2} * row));
    };
    return hn::BitCast(four, hn::Combine(hn::FixedTag<double, 2>(), read(chosen[at + 1]), read(chosen[at])));
  };
  Index at = 0;
  for (; at + 4 <= std::ssize(chosen); at += 4) {
    const auto first = two_points(at);
    const auto second = two_points(at + 2);
    hn::StoreU(hn::ConcatEven(four, second, first), four, xs + at);
    hn::StoreU(hn::ConcatOdd(four, second, first), four, ys + at);
  }
  return at;
}

/// The same for the `count` dimensions from `first` on, of which it reads four.
HWY_INLINE Index gather_in_space(MatrixView<const float> map, Index first, Index count,
                                 std::span<const Row> chosen, MatrixView<float> partners) {
  const hn::FixedTag<float, 4> four;
  const auto read = [&](Index at) HWY_ATTR { return hn::LoadU(four, &map(chosen[at], first)); };
  Index at = 0;
  for (; at + 4 <= std::ssize(chosen); at += 4) {
    const std::array points{read(at), read(at + 1), read(at + 2), read(at + 3)};
    const std::array lower{hn::InterleaveLower(four, points[0], points[1]),
                           hn::InterleaveLower(four, points[2], points[3])};
    const std::array upper{hn::InterleaveUpper(four, points[0], points[1]),
                           hn::InterleaveUpper(four, points[2], points[3])};
    hn::StoreU(hn::ConcatLowerLower(four, lower[1], lower[0]), four, &partners(first, at));
    if (count > 1) hn::StoreU(hn::ConcatUpperUpper(four, lower[1], lower[0]), four, &partners(first + 1, at));
    if (count > 2) hn::StoreU(hn::ConcatLowerLower(four, upper[1], upper[0]), four, &partners(first + 2, at));
    if (count > 3) hn::StoreU(hn::ConcatUpperUpper(four, upper[1], upper[0]), four, &partners(first + 3, at));
  }
  return at;
}

void gather_partners(MatrixView<const float> map, std::span<const Row> chosen, MatrixView<float> partners) {
  Index done = 0;
  if (map.cols() == 2) {
    done = gather_in_plane(map.data(), chosen, &partners(0, 0), &partners(1, 0));
  } else {
    for (Index first = 0; first < map.cols(); first += 4)
      done = gather_in_space(map, first, map.cols() - first, chosen, partners);
  }
  for (Index at = done; at < std::ssize(chosen); ++at) {
    for (Index dim = 0; dim < map.cols(); ++dim) partners(dim, at) = map(chosen[at], dim);
  }
}

/// A law's c(s), with its constants ready in vectors.
template <PairLaw::Kind kKind>
class Coefficient {
 public:
  HWY_INLINE explicit Coefficient(const PairLaw& law)
      : a_(splat(law.a)), b_(splat(law.b)), near_linear_(law.a, law.b - 1) {}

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
      const Floats slope = near_linear_(s);
      return weight * slope / hn::MulAdd(slope, s, one);
    } else if constexpr (kKind == PairLaw::kUmapRepulsion) {
      return weight / ((s + splat(0.001F)) * hn::MulAdd(near_linear_(s), s, one));
    } else {
      return weight / ((s + splat(0.1F)) * (s + one));
    }
  }

 private:
  Floats a_;
  Floats b_;
  /// a s^(b - 1)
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
  sum_for_anchors<kDims>(strengths, forces, [&](Index anchor, Vectors<kDims>& sum) HWY_ATTR {
    for_vectors(pairs.runs[anchor], pairs.weights, [&](Index first, Floats weight) HWY_ATTR {
      Vectors<kDims> pull(forces.cols());
      const Floats s = pull.point(&pairs.anchors(anchor, 0), pairs.partners, first, splat(kTouching));
      if constexpr (kKind >= PairLaw::kUmapAttraction) {
        pull.scale_and_clip(coefficient(s, splat(law.gain)), law.clip);
        sum.add(pull, weight);
      } else {
        sum.add(pull, coefficient(s, weight));
      }
    });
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
HWY_FLATTEN void pair_sums(const PairLaw law, const Pairs pairs, double* sums) {
  const Coefficient<kKind> coefficient(law);
  for (Index anchor = 0; anchor < pairs.anchors.rows(); ++anchor) {
    Floats sum = splat(0);
    for_vectors(pairs.runs[anchor], pairs.weights, [&](Index first, Floats weight) HWY_ATTR {
      Vectors<0> gap(pairs.anchors.cols());
      const Floats s = gap.point(&pairs.anchors(anchor, 0), pairs.partners, first, splat(kTouching));
      sum += coefficient(s, weight);
    });
    sums[anchor] = total(sum);
  }
}

void sum_pair_law(const PairLaw& law, const Pairs& pairs, double* sums) {
  with_kind(law.kind, [&](auto kind) HWY_ATTR { pair_sums<decltype(kind)::value>(law, pairs, sums); });
}

template <Index kDims>
HWY_FLATTEN void triplet_forces(const Triplets triplets, MatrixView<float> forces) {
  for (Index anchor = 0; anchor < forces.rows(); ++anchor) {
    const float* place = &triplets.anchors(anchor, 0);
    Vectors<kDims> sum(forces.cols());
    sum.clear();
    for (Index slot = 0; slot < triplets.near_count; slot += kLanes) {
      Vectors<kDims> to_near(forces.cols());
      const Floats near = to_near.point(place, triplets.near, anchor * triplets.near_count + slot, splat(1));
      Floats pull = splat(0);
      for (Index at = slot; at < triplets.weights.cols(); at += triplets.near_count) {
        Vectors<kDims> to_far(forces.cols());
        const Floats far = to_far.point(place, triplets.far, triplets.far_starts[anchor] + at, splat(1));
        const Floats weight = load(&triplets.weights(anchor, at)) / ((near + far) * (near + far));
        pull = hn::MulAdd(weight, far, pull);
        sum.add(to_far, hn::Neg(weight * near));
      }
      sum.add(to_near, pull);
    }
    sum.add_totals_to(&forces(anchor, 0), 2);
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

HWY_EXPORT(gather_partners);
HWY_EXPORT(add_pair_forces);
HWY_EXPORT(sum_pair_law);
HWY_EXPORT(add_triplet_forces);

void gather_partners(MatrixView<const float> map, std::span<const Row> chosen, MatrixView<float> partners) {
  HWY_DYNAMIC_DISPATCH(gather_partners)(map, chosen, partners);
}

void add_pair_forces(const PairLaw& law, const Pairs& pairs, const float* strengths,
                     MatrixView<float> forces) {
  HWY_DYNAMIC_DISPATCH(add_pair_forces)(law, pairs, strengths, forces);
}

void sum_pair_law(const PairLaw& law, const Pairs& pairs, double* sums) {
  HWY_DYNAMIC_DISPATCH(sum_pair_law)(law, pairs, sums);
}

void add_triplet_forces(const Triplets& triplets, MatrixView<float> forces) {
  HWY_DYNAMIC_DISPATCH(add_triplet_forces)(triplets, forces);
}

}  // namespace flatland::kernels
#endif
