// Highway includes this once for each instruction set, hence the unusual guard.
#if defined(FLATLAND_BITS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FLATLAND_BITS_INL
#undef FLATLAND_BITS_INL
#else
#define FLATLAND_BITS_INL
#endif

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

/// Bit i says whether value i of up to 64 is not zero. Reads whole vectors.
HWY_INLINE std::uint64_t filled_bits(const float* values, Index count = 64) {
  std::uint64_t bits = 0;
  for (Index first = 0; first < count; first += kLanes) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(FloatTag(), load(values + first) != splat(0), bytes.data());
    bits |= (bytes[0] | (std::uint64_t{bytes[1]} << 8)) << first;
  }
  return bits & (~std::uint64_t{0} >> (64 - count));
}

}  // namespace flatland::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
