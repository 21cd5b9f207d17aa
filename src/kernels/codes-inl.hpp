// Rows as bytes. Highway includes this once for each instruction set, hence the unusual guard.
#if defined(FLATLAND_CODES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FLATLAND_CODES_INL
#undef FLATLAND_CODES_INL
#else
#define FLATLAND_CODES_INL
#endif

#include <cmath>

#include "kernels/panels.hpp"
#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

/// Codes lie within plus or minus this. A query's have it added, as one factor must be unsigned; the sum of
/// two products then still fits 16 bits.
inline constexpr int kLargestCode = 90;
/// Where each factor is the sum of two codes.
inline constexpr int kLargestPairedCode = kLargestCode / 2;

/// Rounding adds at most 8 to a segment's length, and 181^2 fits 16 bits.
inline constexpr float kLongestSegment = 172.9F;
/// Shorter than this, a square has lost its precision.
inline constexpr float kShortestRow = 1e-15F;

inline constexpr Index kChunkCols = Panel::kCodesInWord * kLanes;

struct Residual {
  float squared_length;
  /// No less than the length of any segment.
  float longest;
  float peak;

  /// The value of a code of 1.
  float step(int largest_code) const {
    return std::max({longest * (1 / kLongestSegment), peak / static_cast<float>(largest_code),
                     kShortestRow / kLargestCode});
  }
};

/// Writes row - origin, with zeros up to a whole vector.
HWY_INLINE Residual subtract(std::span<const float> row, const float* origin, float* residual) {
  const Index cols = std::ssize(row);
  Floats squares = splat(0);
  Floats longest = splat(0);
  std::array largest{splat(0), splat(0)};
  for (Index col = 0; col < cols;) {
    // Several sums hide each other's latency.
    std::array sums{splat(0), splat(0), splat(0), splat(0)};
    const auto add = [&](Index at, Floats gap, int part) HWY_ATTR {
      sums[part] = hn::MulAdd(gap, gap, sums[part]);
      largest[part % 2] = hn::Max(largest[part % 2], hn::Abs(gap));
      store(gap, residual + at);
    };
    const auto gap_at = [&](Index at) HWY_ATTR { return load(&row[at]) - load(origin + at); };
    const Index end = std::min(cols, col + Panel::kSegmentCols);
    for (; col + kChunkCols <= end; col += kChunkCols) {
      for (int part = 0; part < 4; ++part) add(col + part * kLanes, gap_at(col + part * kLanes), part);
    }
    for (; col < end; col += kLanes) add(col, first_lanes(gap_at(col), end - col), 0);
    const Floats segment = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    squares += segment;
    longest = hn::Max(longest, segment);
  }
  const float peak = hn::GetLane(hn::MaxOfLanes(FloatTag(), hn::Max(largest[0], largest[1])));
  return {total(squares), std::sqrt(total(longest)), peak};
}

/// Writes codes + largest_code. Within a segment they are not in column order, which matters to no product
/// as long as all rows share it.
HWY_INLINE Encoded quantise(const float* residual, Index cols, Residual measures, bool is_paired,
                            std::int32_t* words) {
  const int largest_code = is_paired ? kLargestPairedCode : kLargestCode;
  const Floats scale = splat(1 / measures.step(largest_code));
  // Adding this leaves the nearest integer in the lowest bits.
  constexpr float kRounder = 0x1.8p23F;
  const Floats rounder = splat(kRounder + static_cast<float>(largest_code));
  // The last word of a pair may lie past the last vector.
  words[Panel::code_words(cols) - 1] = largest_code * 0x01010101;
  std::array products{splat(0), splat(0)};
  std::array squares{splat(0), splat(0)};
  const auto rounded = [&](Index col, int part) HWY_ATTR {
    const Floats value = load(residual + col);
    const Floats shifted = hn::MulAdd(value, scale, rounder);
    const Floats code = shifted - rounder;
    products[part] = hn::MulAdd(code, value, products[part]);
    squares[part] = hn::MulAdd(code, code, squares[part]);
    return hn::BitCast(IntTag(), shifted);
  };
  const Ints low_byte = hn::Set(IntTag(), 0xFF);
  Index col = 0;
  for (; col + kChunkCols <= cols; col += kChunkCols) {
    const Ints low = hn::Or(rounded(col, 0), hn::ShiftLeft<8>(rounded(col + kLanes, 1)));
    const Ints high = hn::Or(rounded(col + 2 * kLanes, 0), hn::ShiftLeft<8>(rounded(col + 3 * kLanes, 1)));
    const Ints word = hn::Or(hn::And(low, hn::Set(IntTag(), 0xFFFF)), hn::ShiftLeft<16>(high));
    hn::StoreU(word, IntTag(), words + col / Panel::kCodesInWord);
  }
  const hn::Rebind<std::uint8_t, FloatTag> bytes;
  for (; col < cols; col += kLanes) {
    hn::StoreU(hn::DemoteTo(bytes, hn::And(rounded(col, 0), low_byte)), bytes,
               reinterpret_cast<std::uint8_t*>(words) + col);
  }
  const float product = total(products[0] + products[1]);
  const float unit = product > 0 ? measures.squared_length / product : 0;
  const float gap = unit * unit * total(squares[0] + squares[1]) - measures.squared_length;
  const float float_error = measures.squared_length * 0x1p-23F * (static_cast<float>(cols) / 4 + 32);
  return {measures.squared_length, unit, std::sqrt(std::abs(gap) + float_error) + 4 * kShortestRow};
}

using SumTag = hn::ScalableTag<std::int16_t>;
using Sums = hn::Vec<SumTag>;

/// Multiplies unsigned by signed bytes, and adds each two products to a sum.
HWY_INLINE void add_pair_products(Ints unsigned_bytes, Ints signed_bytes, Sums& sums) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  // Highway 1.0 lacks the product, and given its intrinsic GCC copies and spills the sums in the inner loop.
  auto raw_sums = sums.raw;
  decltype(raw_sums) products;
  asm("vpmaddubsw %3, %2, %1\n\tvpaddw %1, %0, %0"
      : "+v"(raw_sums), "=v"(products)
      : "v"(unsigned_bytes.raw), "v"(signed_bytes.raw));
  sums = Sums{raw_sums};
#else
  const hn::RebindToUnsigned<SumTag> unsigned_tag;
  const auto a = hn::BitCast(unsigned_tag, unsigned_bytes);
  const Sums b = hn::BitCast(SumTag(), signed_bytes);
  sums +=
      hn::BitCast(SumTag(), hn::And(a, hn::Set(unsigned_tag, 0xFF))) * hn::ShiftRight<8>(hn::ShiftLeft<8>(b));
  sums += hn::BitCast(SumTag(), hn::ShiftRight<8>(a)) * hn::ShiftRight<8>(b);
#endif
}

HWY_INLINE Ints add_bytes(Ints a, Ints b) {
  const hn::Repartition<std::int8_t, IntTag> tag;
  return hn::BitCast(IntTag(), hn::BitCast(tag, a) + hn::BitCast(tag, b));
}

HWY_INLINE Ints splat_byte(int value) {
  return hn::BitCast(IntTag(),
                     hn::Set(hn::Repartition<std::int8_t, IntTag>(), static_cast<std::int8_t>(value)));
}

}  // namespace flatland::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
