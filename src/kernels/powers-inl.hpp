// Highway includes this once for each instruction set, hence the unusual guard.
#if defined(FLATLAND_POWERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FLATLAND_POWERS_INL
#undef FLATLAND_POWERS_INL
#else
#define FLATLAND_POWERS_INL
#endif

#include <cmath>
#include <numbers>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

inline constexpr int kMantissaBits = 23;

/// From 1 up to 2.
HWY_INLINE Floats mantissa(Floats value) {
  return hn::Or(hn::And(value, hn::BitCast(FloatTag(), hn::Set(IntTag(), (1 << kMantissaBits) - 1))),
                splat(1));
}

/// To 0.001. Zero counts as 2^-127.
HWY_INLINE Floats rough_log2(Floats value) {
  const Ints bits = hn::BitCast(IntTag(), value);
  const Floats exponent = hn::ConvertTo(FloatTag(), hn::ShiftRight<kMantissaBits>(bits));
  const Floats m = mantissa(value);
  // A cubic that is exact at m = 1 and m = 2, less the exponent's bias.
  Floats sum = hn::MulAdd(m, splat(0.15638F), splat(-1.04838F));
  sum = hn::MulAdd(m, sum, splat(3.05048F));
  return hn::MulAdd(m, sum, exponent + splat(-2.15848F - 127));
}

/// To 0.01%, for exponents below 127. Results stop at 2^-125.
HWY_INLINE Floats rough_exp2(Floats exponent) {
  // Adding this leaves the nearest integer in the lowest bits.
  const Floats rounder = splat(0x1.8p23F);
  exponent = hn::Max(exponent, splat(-125));
  const Floats whole = exponent + rounder;
  const Floats fraction = exponent - (whole - rounder);
  Floats sum = hn::MulAdd(fraction, splat(0.05501F), splat(0.24221F));
  sum = hn::MulAdd(fraction, sum, splat(0.69328F));
  sum = hn::MulAdd(fraction, sum, splat(1));
  const Ints power = hn::ShiftLeft<kMantissaBits>(hn::BitCast(IntTag(), whole));
  return hn::BitCast(FloatTag(), hn::BitCast(IntTag(), sum) + power);
}

/// In a third of the time of a full logarithm and exponential.
HWY_INLINE Floats rough_power(Floats base, Floats exponent) {
  return rough_exp2(rough_log2(base) * exponent);
}

/// factor * base^exponent for a positive base, to 0.8% plus 3% of the exponent. It takes a third of the time
/// of rough_power(), since the bits of a float, read as an integer, are nearly its logarithm.
class SmallPower {
 public:
  HWY_INLINE SmallPower(float factor, float exponent)
      : slope_(splat(exponent / (1 << kMantissaBits))),
        offset_(splat(std::log2(factor / kMeanSum) - exponent * (127 - kMeanGap) + 127 + kFixedPoint)) {}

  HWY_INLINE Floats operator()(Floats base) const {
    const Floats logarithm =
        hn::MulAdd(hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), base)), slope_, offset_);
    // Read as a float, a logarithm gives a chord of 2^x. Two chords half an octave apart err in turn.
    const Ints chord = hn::ShiftLeft<9>(hn::BitCast(IntTag(), logarithm));
    const Ints later_chord = chord + hn::Set(IntTag(), 1 << (kMantissaBits - 1));
    return hn::MulAdd(hn::BitCast(FloatTag(), later_chord), splat(std::numbers::sqrt2_v<float> / 2),
                      hn::BitCast(FloatTag(), chord));
  }

 private:
  /// Half of the most by which log2(1 + x) exceeds x between 0 and 1.
  static constexpr float kMeanGap = 0.043F;
  /// The two chords add up to between 2.061 and 2.092 times 2^x.
  static constexpr float kMeanSum = 2.076F;
  /// Adding this leaves a number's whole part in the first 9 bits of the mantissa.
  static constexpr float kFixedPoint = 512;

  Floats slope_;
  Floats offset_;
};

}  // namespace flatland::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
