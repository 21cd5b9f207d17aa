// Highway includes this once for each instruction set, hence the unusual guard.
#if defined(FLATLAND_PARTNERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FLATLAND_PARTNERS_INL
#undef FLATLAND_PARTNERS_INL
#else
#define FLATLAND_PARTNERS_INL
#endif

#include <hwy/cache_control.h>

#include "kernels/forces.hpp"
#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

/// Added to every squared distance, so that no law divides by zero.
inline constexpr float kTouching = 1e-12F;

/// Gathers from a larger map are worth prefetching.
inline constexpr Index kMostCachedRows = Index{1} << 20;

/// Four rows of a map, transposed: a vector for each of kCount columns. It may read four from `first` on.
template <int kCount, class Number>
HWY_INLINE auto gather_four(const float* first, std::size_t cols, const Number* rows) {
  const hn::FixedTag<float, 4> four;
  if constexpr (kCount == 2) {
    const auto read = [&](int at) HWY_ATTR {
      return hn::BitCast(hn::FixedTag<double, 1>(),
                         hn::LoadU(hn::FixedTag<float, 2>(), first + cols * rows[at]));
    };
    const auto low = hn::BitCast(four, hn::Combine(hn::FixedTag<double, 2>(), read(1), read(0)));
    const auto high = hn::BitCast(four, hn::Combine(hn::FixedTag<double, 2>(), read(3), read(2)));
    return std::array{hn::ConcatEven(four, high, low), hn::ConcatOdd(four, high, low)};
  } else {
    const auto read = [&](int at) HWY_ATTR { return hn::LoadU(four, first + cols * rows[at]); };
    const std::array lower{hn::InterleaveLower(four, read(0), read(1)),
                           hn::InterleaveLower(four, read(2), read(3))};
    const std::array upper{hn::InterleaveUpper(four, read(0), read(1)),
                           hn::InterleaveUpper(four, read(2), read(3))};
    return std::array{
        hn::ConcatLowerLower(four, lower[1], lower[0]), hn::ConcatUpperUpper(four, lower[1], lower[0]),
        hn::ConcatLowerLower(four, upper[1], upper[0]), hn::ConcatUpperUpper(four, upper[1], upper[0])};
  }
}

/// The same for kRows rows. The processors' own gathers are slower.
template <int kCount, Index kRows, class Number>
HWY_INLINE auto gather_columns(const float* first, std::size_t cols, const Number* rows) {
  if constexpr (kRows == 4) {
    return gather_four<kCount>(first, cols, rows);
  } else {
    const hn::FixedTag<float, kRows> tag;
    const auto low = gather_columns<kCount, kRows / 2>(first, cols, rows);
    const auto high = gather_columns<kCount, kRows / 2>(first, cols, rows + kRows / 2);
    std::array<hn::Vec<decltype(tag)>, kCount> columns;
    for (int col = 0; col < kCount; ++col) columns[col] = hn::Combine(tag, high[col], low[col]);
    return columns;
  }
}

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

  /// Every lane becomes the same point.
  HWY_INLINE void fill(const float* point) {
    for (Index dim = 0; dim < dims(); ++dim) along[dim] = splat(point[dim]);
  }

  HWY_INLINE void read(Pool pool, Index first) {
    for (Index dim = 0; dim < dims(); ++dim) along[dim] = load(&pool(dim, first));
  }

  /// Lane i becomes row rows[i] of the map.
  template <class Number>
  HWY_INLINE void gather(MatrixView<const float> map, const Number* rows) {
    constexpr int kAtOnce = kDims == 0 ? 4 : kDims;
    for (Index first = 0; first < dims(); first += kAtOnce) {
      const auto columns = gather_columns<kAtOnce, kLanes>(map.data() + first, dims(), rows);
      for (int col = 0; col < kAtOnce; ++col) along[first + col] = columns[col];
    }
  }

  /// Becomes the vectors from the origins to these points. Returns their squared lengths plus `offset`.
  HWY_INLINE Floats point_from(const Vectors& origins, Floats offset) {
    for (Index dim = 0; dim < dims(); ++dim) {
      along[dim] -= origins.along[dim];
      offset = hn::MulAdd(along[dim], along[dim], offset);
    }
    return offset;
  }

  HWY_INLINE void add(const Vectors& other, Floats factor) {
    for (Index dim = 0; dim < dims(); ++dim) along[dim] = hn::MulAdd(other.along[dim], factor, along[dim]);
  }
};

template <class Work>
HWY_INLINE void with_dims(Index dims, Work work) {
  if (dims == 2) return work(std::integral_constant<Index, 2>());
  if (dims == 3) return work(std::integral_constant<Index, 3>());
  work(std::integral_constant<Index, 0>());
}

/// The lanes of a slice that one vector holds.
struct AnchorLanes {
  const Pairs& pairs;
  const Slice& slice;
  Index first_lane;

  const std::uint8_t* anchors() const { return &slice.anchors[first_lane]; }

  /// The gathers hide the stream of edges from the processor, and in a large map they miss the cache too.
  HWY_INLINE void prefetch_after(Index entry, Index dims) const {
    constexpr Index kStreamAhead = 1024;
    hwy::Prefetch(pairs.ends + entry + kStreamAhead);
    hwy::Prefetch(pairs.weights + entry + kStreamAhead);
    if (pairs.partners.rows() <= kMostCachedRows) return;
    for (Index lane = 0; lane < kLanes; ++lane)
      hwy::Prefetch(pairs.partners.data() + dims * pairs.ends[entry + kSpareEnds + lane]);
  }

  /// Calls visitor(entry, vectors to the partners, their squared lengths) for each step.
  template <Index kDims, class Visitor>
  HWY_INLINE void for_partners(Visitor visitor) const {
    Vectors<kDims> origins(pairs.anchors.cols());
    origins.gather(pairs.anchors, anchors());
    const auto walk = [&](auto fetch) HWY_ATTR {
      const auto meet = [&](Index entry, Vectors<kDims>& gaps) HWY_ATTR {
        fetch(entry, gaps);
        return gaps.point_from(origins, splat(kTouching));
      };
      Index entry = slice.first + first_lane;
      const Index last = entry + (slice.steps - 1) * pairs.stride;
      Vectors<kDims> gaps(origins.dims());
      Floats s = meet(entry, gaps);
      // A step ahead, so that the law need not wait for its distances.
      for (; entry < last; entry += pairs.stride) {
        Vectors<kDims> next(origins.dims());
        const Floats next_s = meet(entry + pairs.stride, next);
        visitor(entry, gaps, s);
        for (Index dim = 0; dim < gaps.dims(); ++dim) gaps.along[dim] = next.along[dim];
        s = next_s;
      }
      visitor(entry, gaps, s);
    };
    if (pairs.ends == nullptr) {
      walk([&](Index entry, Vectors<kDims>& points) HWY_ATTR { points.read(pairs.partners, entry); });
    } else {
      walk([&](Index entry, Vectors<kDims>& points) HWY_ATTR {
        prefetch_after(entry, points.dims());
        points.gather(pairs.partners, pairs.ends + entry);
      });
    }
  }

  /// Adds each lane's sums, times strength(anchor), to its anchor's row of `totals`.
  template <Index kCols, class Strength>
  HWY_INLINE void add_to(MatrixView<float> totals, const Vectors<kCols>& sums, Strength strength) const {
    std::array<std::array<float, kLanes>, kCols == 0 ? kMostDims : kCols> values;
    for (Index col = 0; col < sums.dims(); ++col) store(sums.along[col], values[col].data());
    const Index used = std::min(kLanes, slice.lanes - first_lane);
    for (Index lane = 0; lane < used; ++lane) {
      const Index anchor = anchors()[lane];
      const float factor = strength(anchor);
      for (Index col = 0; col < sums.dims(); ++col)
        totals.data()[anchor * sums.dims() + col] += factor * values[col][lane];
    }
  }

  template <Index kCols>
  HWY_INLINE void add_to(MatrixView<float> totals, const Vectors<kCols>& sums) const {
    add_to(totals, sums, [](Index /*anchor*/) { return 1.0F; });
  }
};

template <class Work>
HWY_INLINE void for_anchor_lanes(const Pairs& pairs, Work work) {
  for (const Slice& slice : pairs.slices) {
    for (Index lane = 0; lane < slice.lanes; lane += kLanes) work(AnchorLanes{pairs, slice, lane});
  }
}

}  // namespace flatland::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
