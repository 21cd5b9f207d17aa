#include "kernels/panels.hpp"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/panels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/codes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

/// A tile holds this many rows, word by word: all rows' first word, then all rows' second.
constexpr Index kTileRows = 2 * kLanes;
constexpr Index kSegmentWords = Panel::kSegmentCols / Panel::kCodesInWord;

/// Puts a row's codes in its tile, without the offset. Each segment starts with what cancels the queries'.
HWY_INLINE void lay_out(std::span<std::int32_t> words, std::int32_t* place) {
  auto* const bytes = reinterpret_cast<std::uint8_t*>(words.data());
  for (Index first = 0; first < std::ssize(words); first += kSegmentWords) {
    const Index end = std::min(first + kSegmentWords, std::ssize(words));
    std::int32_t sum = 0;
    for (Index at = first * Panel::kCodesInWord; at < end * Panel::kCodesInWord; ++at) {
      sum += bytes[at] - kLargestCode;
      bytes[at] = static_cast<std::uint8_t>(bytes[at] - kLargestCode);
    }
    *place = (-kLargestCode * sum) & 0xFFFF;
    place += kTileRows;
    for (Index word = first; word < end; ++word, place += kTileRows) *place = words[word];
  }
}

void fill_panel(MatrixView<const float> rows, Panel& panel) {
  const Index cols = rows.cols();
  Buffer<float> residual(round_up(cols, kPanelRows));
  Buffer<std::int32_t> codes(residual.size() / Panel::kCodesInWord);
  const std::span words(codes.data(), divide_up(cols, Panel::kCodesInWord));
  panel.error = 0;
  for (Index row = 0; row < panel.padded_rows(); ++row) {
    Encoded encoded{std::numeric_limits<float>::infinity(), 0, 0};
    if (row < rows.rows()) {
      const Residual measures = subtract(rows.row(row), panel.origin, residual.data());
      encoded = quantise(residual.data(), cols, measures, words.data());
    }
    panel.squared_lengths[row] = encoded.squared_length;
    panel.code_units[row] = encoded.unit;
    panel.error = std::max(panel.error, encoded.error);
    lay_out(words, panel.codes + (row - row % kTileRows) * Panel::words(cols) + row % kTileRows);
  }
}

/// The two sums in each word, added. They may have wrapped round on the way; their total fits.
HWY_INLINE Floats word_totals(Sums sums) {
  const Ints words = hn::BitCast(IntTag(), sums);
  return hn::ConvertTo(FloatTag(), hn::ShiftRight<16>(words + hn::ShiftLeft<16>(words)));
}

/// The products of the queries with a tile's rows over some words. Moves `tile` on to the next segment.
template <int kQueries>
HWY_INLINE auto multiply_segment(const std::array<const std::int32_t*, kQueries>& codes, Range words,
                                 const std::int32_t*& tile) {
  std::array<std::array<Sums, 2>, kQueries> sums;
  for (int query = 0; query < kQueries; ++query) {
    for (int half = 0; half < 2; ++half)
      sums[query][half] = hn::BitCast(SumTag(), hn::LoadU(IntTag(), tile + half * kLanes));
  }
  tile += kTileRows;
#pragma GCC unroll 2
  for (Index word = words.begin; word < words.end; ++word, tile += kTileRows) {
    const Ints low = hn::LoadU(IntTag(), tile);
    const Ints high = hn::LoadU(IntTag(), tile + kLanes);
#pragma GCC unroll 4
    for (int query = 0; query < kQueries; ++query) {
      const Ints four_codes = hn::Set(IntTag(), codes[query][word]);
      add_pair_products(four_codes, low, sums[query][0]);
      add_pair_products(four_codes, high, sums[query][1]);
    }
  }
  return sums;
}

template <int kQueries>
HWY_INLINE void estimate_tile(const std::array<const std::int32_t*, kQueries>& codes, const Encoded* queries,
                              const Panel& panel, Index cols, Index first_row, float* estimates) {
  const std::int32_t* tile = panel.codes + first_row * Panel::words(cols);
  const Index words = divide_up(cols, Panel::kCodesInWord);
  for (Index first = 0; first < words; first += kSegmentWords) {
    const auto sums =
        multiply_segment<kQueries>(codes, {first, std::min(first + kSegmentWords, words)}, tile);
#pragma GCC unroll 4
    for (int query = 0; query < kQueries; ++query) {
#pragma GCC unroll 2
      for (int half = 0; half < 2; ++half) {
        const Index row = first_row + half * kLanes;
        float* const out = estimates + query * panel.padded_rows() + row;
        const Floats so_far =
            first > 0 ? load(out) : load(panel.squared_lengths + row) + splat(queries[query].squared_length);
        const Floats units = load(panel.code_units + row) * splat(2 * queries[query].unit);
        store(hn::NegMulAdd(word_totals(sums[query][half]), units, so_far), out);
      }
    }
  }
}

/// Codes those of the chosen queries that have met another origin last.
HWY_NOINLINE void encode_about(const float* origin, CodedQueries& queries, std::span<const Row> chosen) {
  // One step for all queries and then the next, so that their latencies overlap.
  std::array<Row, kPanelQueries> stale;
  std::array<Residual, kPanelQueries> measures;
  Index count = 0;
  for (const Row query : chosen) {
    if (std::exchange(queries.origins[query], origin) == origin) continue;
    measures[count] = subtract(queries.points.row(query), origin, &queries.residuals(count, 0));
    stale[count++] = query;
  }
  for (Index at = 0; at < count; ++at) {
    queries.encoded[stale[at]] = quantise(&queries.residuals(at, 0), queries.points.cols(), measures[at],
                                          &queries.codes(stale[at], 0));
  }
}

template <int kQueries>
Blurs estimate_panel(const CodedQueries& queries, const Row* chosen, const Panel panel, float* estimates) {
  std::array<const std::int32_t*, kQueries> codes;
  std::array<Encoded, kQueries> encoded;
  Blurs blurs{};
  for (int query = 0; query < kQueries; ++query) {
    codes[query] = &queries.codes(chosen[query], 0);
    encoded[query] = queries.encoded[chosen[query]];
    blurs[query] = encoded[query].error + panel.error;
  }

  const Index filled = round_up(panel.rows, kTileRows);
  for (Index row = 0; row < filled; row += kTileRows)
    estimate_tile<kQueries>(codes, encoded.data(), panel, queries.points.cols(), row, estimates);
  for (int query = 0; query < kQueries; ++query) {
    for (Index row = filled; row < panel.padded_rows(); row += kLanes) {
      store(splat(std::numeric_limits<float>::infinity()), estimates + query * panel.padded_rows() + row);
    }
  }
  return blurs;
}

Blurs estimate_distances(CodedQueries& queries, std::span<const Row> chosen, const Panel& panel,
                         float* estimates) {
  static constexpr std::array kByCount{estimate_panel<1>, estimate_panel<2>, estimate_panel<3>,
                                       estimate_panel<kPanelQueries>};
  encode_about(panel.origin, queries, chosen);
  return kByCount[chosen.size() - 1](queries, chosen.data(), panel, estimates);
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

Blurs estimate_distances(CodedQueries& queries, std::span<const Row> chosen, const Panel& panel,
                         float* estimates) {
  return HWY_DYNAMIC_DISPATCH(estimate_distances)(queries, chosen, panel, estimates);
}

}  // namespace flatland::kernels
#endif
