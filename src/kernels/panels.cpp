#include "kernels/panels.hpp"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/panels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/tiles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

/// Not where a few columns stand out, as the first principal components do.
HWY_INLINE bool suits_pairs(MatrixView<const float> rows, const float* origin, float* residual) {
  constexpr Index kSampleRows = 4;
  constexpr float kMostCoarsening = 1.3F;
  if (!Panel::may_pair(rows.cols())) return false;
  float plain = 0;
  float paired = 0;
  for (Index row = 0; row < rows.rows(); row += divide_up(rows.rows(), kSampleRows)) {
    const Residual measures = subtract(rows.row(row), origin, residual);
    plain += measures.step(kLargestCode);
    paired += measures.step(kLargestPairedCode);
  }
  return paired <= kMostCoarsening * plain;
}

void fill_panel(MatrixView<const float> rows, Panel& panel) {
  const Index cols = rows.cols();
  Buffer<float> residual(round_up(cols, kPanelRows));
  Buffer<std::int32_t> codes(residual.size() / Panel::kCodesInWord);
  panel.is_paired = suits_pairs(rows, panel.origin, residual.data());
  panel.error = 0;
  for (Index row = 0; row < panel.padded_rows(); ++row) {
    Encoded encoded{std::numeric_limits<float>::infinity(), 0, 0};
    if (row < rows.rows()) {
      const Residual measures = subtract(rows.row(row), panel.origin, residual.data());
      encoded = quantise(residual.data(), cols, measures, panel.is_paired, codes.data());
    }
    panel.squared_lengths[row] = encoded.squared_length;
    panel.code_units[row] = encoded.unit;
    panel.error = std::max(panel.error, encoded.error);
    lay_out(codes.data(), cols, panel.is_paired,
            panel.codes + (row - row % kTileRows) * Panel::words(cols) + row % kTileRows);
  }
}

template <int kQueries>
struct QueryCodes {
  std::array<const std::int32_t*, kQueries> words;
  std::array<const std::int32_t*, kQueries> starts;
  std::array<Encoded, kQueries> encoded;
};

/// Spreads the fetching of codes over the steps of a panel's products, at no more than a tile's word each.
class Fetcher {
 public:
  HWY_INLINE Fetcher(std::span<const std::byte> codes, Index steps)
      : next_(codes.data()),
        stride_(std::min(divide_up(std::ssize(codes), steps), kTileRows * Panel::kCodesInWord)) {}

  HWY_INLINE void step() { hwy::Prefetch(std::exchange(next_, next_ + stride_)); }

 private:
  const std::byte* next_;
  Index stride_;
};

template <int kQueries>
using TileSums = std::array<std::array<Sums, 2>, kQueries>;

template <int kQueries>
HWY_INLINE void multiply_plain(const QueryCodes<kQueries>& queries, Range words, const std::int32_t* tile,
                               TileSums<kQueries>& sums, Fetcher& fetcher) {
  for (Index word = words.begin; word < words.end; ++word, tile += kTileRows) {
    fetcher.step();
    const Ints low = hn::LoadU(IntTag(), tile);
    const Ints high = hn::LoadU(IntTag(), tile + kLanes);
#pragma GCC unroll 4
    for (int query = 0; query < kQueries; ++query) {
      const Ints four_codes = hn::Set(IntTag(), queries.words[query][word]);
      add_pair_products(four_codes, low, sums[query][0]);
      add_pair_products(four_codes, high, sums[query][1]);
    }
  }
}

template <int kQueries>
HWY_INLINE void multiply_paired(const QueryCodes<kQueries>& queries, Range words, const std::int32_t* tile,
                                TileSums<kQueries>& sums, Fetcher& fetcher) {
  for (Index word = words.begin; word < words.end; word += 2, tile += 2 * kTileRows) {
    fetcher.step();
    fetcher.step();
    const std::array firsts{hn::LoadU(IntTag(), tile), hn::LoadU(IntTag(), tile + kLanes)};
    const std::array seconds{hn::LoadU(IntTag(), tile + kTileRows),
                             hn::LoadU(IntTag(), tile + kTileRows + kLanes)};
#pragma GCC unroll 4
    for (int query = 0; query < kQueries; ++query) {
      const Ints first = hn::Set(IntTag(), queries.words[query][word]);
      const Ints second = hn::Set(IntTag(), queries.words[query][word + 1]);
#pragma GCC unroll 2
      for (int half = 0; half < 2; ++half)
        add_pair_products(add_bytes(first, seconds[half]), add_bytes(second, firsts[half]),
                          sums[query][half]);
    }
  }
}

/// The products of the queries with a tile's rows over one segment, which begins at `tile`.
template <bool kPaired, int kQueries>
HWY_INLINE TileSums<kQueries> multiply_segment(const QueryCodes<kQueries>& queries, Index segment,
                                               Range words, const std::int32_t* tile, Fetcher& fetcher) {
  TileSums<kQueries> sums;
  for (int query = 0; query < kQueries; ++query) {
    const Ints start = hn::Set(IntTag(), kPaired ? queries.starts[query][segment] : 0);
    for (int half = 0; half < 2; ++half)
      sums[query][half] =
          hn::BitCast(SumTag(), hn::LoadU(IntTag(), tile + half * kLanes)) + hn::BitCast(SumTag(), start);
  }
  if constexpr (kPaired) {
    multiply_paired<kQueries>(queries, words, tile + kTileRows, sums, fetcher);
  } else {
    multiply_plain<kQueries>(queries, words, tile + kTileRows, sums, fetcher);
  }
  return sums;
}

template <bool kPaired, int kQueries>
HWY_INLINE void estimate_tile(const QueryCodes<kQueries>& queries, const Panel& panel, Index cols,
                              Index first_row, float* estimates, Fetcher& fetcher) {
  const std::int32_t* tile = panel.codes + first_row * Panel::words(cols);
  for (Index segment = 0; segment < Panel::segments(cols); ++segment) {
    const Range words = segment_words(cols, segment);
    const auto sums = multiply_segment<kPaired>(queries, segment, words, tile, fetcher);
    tile += (1 + words.size()) * kTileRows;
#pragma GCC unroll 4
    for (int query = 0; query < kQueries; ++query) {
#pragma GCC unroll 2
      for (int half = 0; half < 2; ++half) {
        const Index row = first_row + half * kLanes;
        float* const out = estimates + query * panel.padded_rows() + row;
        const Floats so_far =
            segment > 0 ? load(out)
                        : load(panel.squared_lengths + row) + splat(queries.encoded[query].squared_length);
        const Floats units = load(panel.code_units + row) * splat(2 * queries.encoded[query].unit);
        store(hn::NegMulAdd(hn::ConvertTo(FloatTag(), word_totals(sums[query][half])), units, so_far), out);
      }
    }
  }
}

/// Codes those of the chosen queries that have met another coding last.
HWY_NOINLINE void encode_for(const Panel& panel, CodedQueries& queries, std::span<const Row> chosen) {
  // One step for all queries and then the next, so that their latencies overlap.
  std::array<Row, kPanelQueries> stale;
  std::array<Residual, kPanelQueries> measures;
  Index count = 0;
  for (const Row query : chosen) {
    if (std::exchange(queries.codings[query], panel.coding()) == panel.coding()) continue;
    measures[count] = subtract(queries.points.row(query), panel.origin, &queries.residuals(count, 0));
    stale[count++] = query;
  }
  const Index cols = queries.points.cols();
  for (Index at = 0; at < count; ++at) {
    queries.encoded[stale[at]] = quantise(&queries.residuals(at, 0), cols, measures[at], panel.is_paired,
                                          &queries.codes(stale[at], 0));
  }
  for (Index at = 0; at < count && panel.is_paired; ++at) {
    for (Index segment = 0; segment < Panel::segments(cols); ++segment)
      queries.starts(stale[at], segment) =
          paired_start(&queries.codes(stale[at], 0), segment_words(cols, segment), 1);
  }
}

template <int kQueries>
HWY_INLINE PanelBounds bounds_of(const QueryCodes<kQueries>& queries, const Panel& panel,
                                 const float* estimates) {
  std::array<Floats, kQueries> least;
  for (int query = 0; query < kQueries; ++query) least[query] = splat(std::numeric_limits<float>::infinity());
  for (Index row = 0; row < panel.rows; row += kLanes) {
    for (int query = 0; query < kQueries; ++query)
      least[query] = hn::Min(least[query], load(estimates + query * panel.padded_rows() + row));
  }
  PanelBounds bounds{};
  for (int query = 0; query < kQueries; ++query)
    bounds[query] = {queries.encoded[query].error + panel.error,
                     hn::GetLane(hn::MinOfLanes(FloatTag(), least[query]))};
  return bounds;
}

template <bool kPaired, int kQueries>
PanelBounds estimate_panel(const CodedQueries& queries, const Row* chosen, const Panel panel,
                           float* estimates, std::span<const std::int32_t> soon) {
  QueryCodes<kQueries> codes;
  for (int query = 0; query < kQueries; ++query) {
    codes.words[query] = &queries.codes(chosen[query], 0);
    codes.starts[query] = &queries.starts(chosen[query], 0);
    codes.encoded[query] = queries.encoded[chosen[query]];
  }

  const Index filled = round_up(panel.rows, kTileRows);
  // Prefetching from no address would walk the page table each time.
  if (soon.empty()) soon = {panel.codes, 0};
  const Index steps = filled / kTileRows * Panel::code_words(queries.points.cols());
  Fetcher fetcher(std::as_bytes(soon), std::max<Index>(1, steps));
  for (Index row = 0; row < filled; row += kTileRows)
    estimate_tile<kPaired>(codes, panel, queries.points.cols(), row, estimates, fetcher);
  for (int query = 0; query < kQueries; ++query) {
    for (Index row = filled; row < panel.padded_rows(); row += kLanes) {
      store(splat(std::numeric_limits<float>::infinity()), estimates + query * panel.padded_rows() + row);
    }
  }
  return bounds_of(codes, panel, estimates);
}

template <bool kPaired>
constexpr std::array kByCount{estimate_panel<kPaired, 1>, estimate_panel<kPaired, 2>,
                              estimate_panel<kPaired, 3>, estimate_panel<kPaired, kPanelQueries>};

PanelBounds estimate_distances(CodedQueries& queries, std::span<const Row> chosen, const Panel& panel,
                               float* estimates, std::span<const std::int32_t> soon) {
  encode_for(panel, queries, chosen);
  const auto& by_count = panel.is_paired ? kByCount<true> : kByCount<false>;
  return by_count[chosen.size() - 1](queries, chosen.data(), panel, estimates, soon);
}

}  // namespace flatland::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flatland::kernels {

HWY_EXPORT(fill_panel);
HWY_EXPORT(estimate_distances);

void fill_panel(MatrixView<const float> rows, Panel& panel) {
  HWY_DYNAMIC_DISPATCH(fill_panel)(rows, panel);
}

PanelBounds estimate_distances(CodedQueries& queries, std::span<const Row> chosen, const Panel& panel,
                               float* estimates, std::span<const std::int32_t> soon) {
  return HWY_DYNAMIC_DISPATCH(estimate_distances)(queries, chosen, panel, estimates, soon);
}

}  // namespace flatland::kernels
#endif
