// How a panel holds its codes. Highway includes this once for each instruction set, hence the unusual guard.
#if defined(FLATLAND_TILES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FLATLAND_TILES_INL
#undef FLATLAND_TILES_INL
#else
#define FLATLAND_TILES_INL
#endif

#include "kernels/codes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

/// A tile holds this many rows, word by word: all rows' first word, then all rows' second.
inline constexpr Index kTileRows = 2 * kLanes;
inline constexpr Index kSegmentWords = Panel::kSegmentCols / Panel::kCodesInWord;

/// The two sums in each word, added. They may have wrapped round on the way; their total fits.
HWY_INLINE Ints word_totals(Sums sums) {
  const Ints words = hn::BitCast(IntTag(), sums);
  return hn::ShiftRight<16>(words + hn::ShiftLeft<16>(words));
}

HWY_INLINE Range segment_words(Index cols, Index segment) {
  return {segment * kSegmentWords, std::min((segment + 1) * kSegmentWords, Panel::code_words(cols))};
}

// Winograd's inner product (1968): for a query's words x0, x1 and a row's y0, y1,
//   x0 y0 + x1 y1 = (x0 + y1 + kLargestCode) (x1 + y0) - (x0 + kLargestCode) x1 - (y1 + kLargestCode) y0.
// The last two terms belong to one side each, so a sum can start from them.

/// Minus the sum of such a term over a segment of codes as quantise() wrote them. `signed_word` is 1 for a
/// query and 0 for a row.
HWY_INLINE std::int32_t paired_start(const std::int32_t* codes, Range words, int signed_word) {
  const Ints lanes = hn::Iota(IntTag(), 0);
  const auto is_signed = hn::And(lanes, hn::Set(IntTag(), 1)) == hn::Set(IntTag(), signed_word);
  Sums sums = hn::Zero(SumTag());
  for (Index word = words.begin; word < words.end; word += kLanes) {
    const Ints some = hn::LoadU(IntTag(), codes + word);
    const auto counts = hn::And(is_signed, hn::FirstN(IntTag(), std::min(kLanes, words.end - word)));
    add_pair_products(add_bytes(hn::Shuffle2301(some), splat_byte(kLargestPairedCode)),
                      hn::IfThenElseZero(counts, add_bytes(some, splat_byte(-kLargestPairedCode))), sums);
  }
  return -hn::GetLane(hn::SumOfLanes(IntTag(), word_totals(sums))) & 0xFFFF;
}

/// What cancels the offset of the queries' codes.
HWY_INLINE std::int32_t plain_start(const std::int32_t* codes, Range words) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(codes + words.begin);
  std::int32_t sum = 0;
  for (Index at = 0; at < words.size() * Panel::kCodesInWord; ++at) sum += bytes[at] - kLargestCode;
  return (-kLargestCode * sum) & 0xFFFF;
}

/// Puts a row's codes in its tile, each segment after its start. Signed factors lose the offset.
HWY_INLINE void lay_out(const std::int32_t* codes, Index cols, bool is_paired, std::int32_t* place) {
  // The first word of a pair also takes the query's offset away.
  const Ints is_second = hn::And(hn::Iota(IntTag(), 0), hn::Set(IntTag(), 1));
  const Ints shift = is_paired
                         ? hn::IfThenElseZero(is_second == hn::Zero(IntTag()), splat_byte(-kLargestCode))
                         : splat_byte(-kLargestCode);
  for (Index segment = 0; segment < Panel::segments(cols); ++segment) {
    const Range words = segment_words(cols, segment);
    *place = is_paired ? paired_start(codes, words, 0) : plain_start(codes, words);
    place += kTileRows;
    std::array<std::int32_t, kSegmentWords> shifted;
    for (Index at = 0; at < words.size(); at += kLanes)
      hn::StoreU(add_bytes(hn::LoadU(IntTag(), codes + words.begin + at), shift), IntTag(), &shifted[at]);
    for (Index at = 0; at < words.size(); ++at, place += kTileRows) *place = shifted[at];
  }
}

}  // namespace flatland::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
