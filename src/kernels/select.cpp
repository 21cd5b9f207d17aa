#include "kernels/select.hpp"

#include <bit>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/select.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

/// Appends first + i for each of the first `count` values, at most 64, that is at most the limit.
HWY_INLINE Row* append_at_most(const float* values, Index count, Floats limit, Index first, Row* next) {
  // Mostly there is none, which takes less work to see.
  auto any = load(values) <= limit;
  for (Index lane = kLanes; lane < count; lane += kLanes) any = hn::Or(any, load(values + lane) <= limit);
  if (hn::AllFalse(FloatTag(), any)) return next;
  std::uint64_t bits = 0;
  for (Index lane = 0; lane < count; lane += kLanes) {
    std::uint64_t some = 0;
    hn::StoreMaskBits(FloatTag(), load(values + lane) <= limit, reinterpret_cast<std::uint8_t*>(&some));
    bits |= some << lane;
  }
  for (bits &= ~std::uint64_t{0} >> (64 - count); bits != 0; bits &= bits - 1)
    *next++ = static_cast<Row>(first + std::countr_zero(bits));
  return next;
}

Index places_at_most(std::span<const float> values, float limit, Row* places) {
  constexpr Index kWord = 64;
  Row* next = places;
  Index first = 0;
  for (; first + kWord <= std::ssize(values); first += kWord)
    next = append_at_most(&values[first], kWord, splat(limit), first, next);
  if (first < std::ssize(values))
    next = append_at_most(&values[first], std::ssize(values) - first, splat(limit), first, next);
  return next - places;
}

/// Calls visitor(vector) for all the values. The last vector is filled up with `filler`.
template <class Visitor>
HWY_INLINE void for_vectors(std::span<const float> values, float filler, Visitor visitor) {
  Index at = 0;
  for (; at + kLanes < std::ssize(values); at += kLanes) visitor(load(&values[at]));
  visitor(hn::IfThenElse(hn::FirstN(FloatTag(), values.size() - at), load(&values[at]), splat(filler)));
}

HWY_INLINE Index count_at_most(std::span<const float> values, float limit) {
  Ints counts = hn::Zero(IntTag());
  for_vectors(values, std::numeric_limits<float>::infinity(), [&](Floats some) HWY_ATTR {
    counts -= hn::BitCast(IntTag(), hn::VecFromMask(FloatTag(), some <= splat(limit)));
  });
  return hn::GetLane(hn::SumOfLanes(IntTag(), counts));
}

HWY_INLINE Floats least_by_lane(std::span<const float> values) {
  Floats least = splat(std::numeric_limits<float>::infinity());
  for_vectors(values, std::numeric_limits<float>::infinity(),
              [&](Floats some) HWY_ATTR { least = hn::Min(least, some); });
  return least;
}

/// For each mask of up to eight lanes, those that are set. Highway 1.0 copies its own table at each use.
alignas(64) inline constexpr auto kSetLanes = [] {
  std::array<std::array<std::int32_t, 8>, 256> table{};
  for (std::size_t mask = 0; mask < table.size(); ++mask) {
    for (std::size_t bits = mask, at = 0; bits != 0; bits &= bits - 1)
      table[mask][at++] = std::countr_zero(bits);
  }
  return table;
}();

HWY_INLINE Ints set_lanes(hn::Mask<FloatTag> mask) {
  if constexpr (kLanes > 8) {
    return hn::Compress(hn::Iota(IntTag(), 0), hn::RebindMask(IntTag(), mask));
  } else {
    std::array<std::uint8_t, 8> bits;
    hn::StoreMaskBits(FloatTag(), mask, bits.data());
    return hn::Load(IntTag(), kSetLanes[bits[0]].data());
  }
}

/// With no branch on the values. ids_of(first, lanes) gives the ids of some lanes of the vector at `first`.
template <class IdsOf>
HWY_INLINE Index select(std::span<const float> values, IdsOf ids_of, float low, float high, Selected into) {
  static_assert(kLanes <= kSpareSelected);
  Index first = 0;
  Index count = 0;
  for_vectors(values, std::numeric_limits<float>::quiet_NaN(), [&](Floats some) HWY_ATTR {
    const auto is_kept = hn::And(some > splat(low), some <= splat(high));
    const Ints lanes = set_lanes(is_kept);
    hn::StoreU(ids_of(first, lanes), IntTag(), reinterpret_cast<std::int32_t*>(into.ids + count));
    store(hn::TableLookupLanes(some, hn::IndicesFromVec(FloatTag(), lanes)), into.values + count);
    count += static_cast<Index>(hn::CountTrue(FloatTag(), is_kept));
    first += kLanes;
  });
  return count;
}

HWY_FLATTEN Index select_between(std::span<const float> values, Row first_id, float low, float high,
                                 Selected into) {
  Ints next = hn::Set(IntTag(), static_cast<std::int32_t>(first_id));
  const auto ids_of = [&](Index /*first*/, Ints lanes) HWY_ATTR {
    const Ints ids = next + lanes;
    next += hn::Set(IntTag(), kLanes);
    return ids;
  };
  return select(values, ids_of, low, high, into);
}

HWY_FLATTEN Index keep_at_most(Selected list, Index count, float limit) {
  const auto ids_of = [list](Index first, Ints lanes) HWY_ATTR {
    return hn::TableLookupLanes(hn::LoadU(IntTag(), reinterpret_cast<const std::int32_t*>(list.ids + first)),
                                hn::IndicesFromVec(IntTag(), lanes));
  };
  return select({list.values, list.values + count}, ids_of, -std::numeric_limits<float>::infinity(), limit,
                list);
}

HWY_INLINE float greatest_of(std::span<const float> values) {
  Floats greatest = splat(values[0]);
  for_vectors(values, values[0], [&](Floats some) HWY_ATTR { greatest = hn::Max(greatest, some); });
  return hn::GetLane(hn::MaxOfLanes(FloatTag(), greatest));
}

float limit_for_count(std::span<const float> values, Index least, Index most) {
  if (std::ssize(values) <= most) return greatest_of(values);
  const Floats minima = least_by_lane(values);
  float low = hn::GetLane(hn::MinOfLanes(FloatTag(), minima));
  if (least == 1) return low;
  // Each lane has a value at or below the greatest of the minima.
  const bool lanes_suffice = least <= kLanes && kLanes <= std::ssize(values);
  float high = lanes_suffice ? hn::GetLane(hn::MaxOfLanes(FloatTag(), minima)) : greatest_of(values);
  constexpr int kMostHalvings = 16;
  for (int halving = 0; halving < kMostHalvings; ++halving) {
    const float middle = 0.5F * (low + high);
    const Index count = count_at_most(values, middle);
    if (count >= least && count <= most) return middle;
    (count < least ? low : high) = middle;
  }
  return high;
}

void sort_distinct(std::span<const std::uint64_t> keys, std::uint64_t* sorted) {
  // Counting the smaller keys is quadratic, but has no branch to mispredict.
  constexpr Index kMostCounted = 64 * kLanes;
  const Index count = std::ssize(keys);
  if (count > kMostCounted) {
    std::sort(sorted, std::copy(keys.begin(), keys.end(), sorted));
    return;
  }
  const hn::ScalableTag<std::int64_t> tag;
  constexpr Index kKeyLanes = kLanes / 2;
  const auto* signed_keys = reinterpret_cast<const std::int64_t*>(keys.data());
  for (Index first = 0; first < count; first += kLanes) {
    const auto low = hn::LoadU(tag, signed_keys + first);
    const auto high = hn::LoadU(tag, signed_keys + std::min(first + kKeyLanes, count));
    auto below_low = hn::Zero(tag);
    auto below_high = hn::Zero(tag);
    for (Index other = 0; other < count; ++other) {
      const auto key = hn::Set(tag, signed_keys[other]);
      below_low -= hn::VecFromMask(tag, key < low);
      below_high -= hn::VecFromMask(tag, key < high);
    }
    std::array<std::int64_t, kLanes> places;
    hn::StoreU(below_low, tag, places.data());
    hn::StoreU(below_high, tag, places.data() + kKeyLanes);
    for (Index lane = 0; lane < std::min(kLanes, count - first); ++lane)
      sorted[places[lane]] = keys[first + lane];
  }
}

}  // namespace flatland::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flatland::kernels {

HWY_EXPORT(places_at_most);
HWY_EXPORT(select_between);
HWY_EXPORT(keep_at_most);
HWY_EXPORT(limit_for_count);
HWY_EXPORT(sort_distinct);

Index places_at_most(std::span<const float> values, float limit, Row* places) {
  return HWY_DYNAMIC_DISPATCH(places_at_most)(values, limit, places);
}

Index select_between(std::span<const float> values, Row first_id, float low, float high, Selected into) {
  return HWY_DYNAMIC_DISPATCH(select_between)(values, first_id, low, high, into);
}

Index keep_at_most(Selected list, Index count, float limit) {
  return HWY_DYNAMIC_DISPATCH(keep_at_most)(list, count, limit);
}

float limit_for_count(std::span<const float> values, Index least, Index most) {
  return HWY_DYNAMIC_DISPATCH(limit_for_count)(values, least, most);
}

void sort_distinct(std::span<const std::uint64_t> keys, std::uint64_t* sorted) {
  HWY_DYNAMIC_DISPATCH(sort_distinct)(keys, sorted);
}

}  // namespace flatland::kernels
#endif
