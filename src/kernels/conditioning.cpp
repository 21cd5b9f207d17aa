#include "kernels/conditioning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/conditioning.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

using DoubleTag = hn::ScalableTag<double>;

template <class T>
HWY_INLINE hn::Vec<DoubleTag> load_as_doubles(const T* values) {
  const auto stored = hn::LoadU(hn::Rebind<T, DoubleTag>(), values);
  if constexpr (std::is_same_v<T, double>) {
    return stored;
  } else if constexpr (std::is_same_v<T, float>) {
    return hn::PromoteTo(DoubleTag(), stored);
  } else {
    return hn::PromoteTo(DoubleTag(), hn::PromoteTo(hn::Rebind<std::int32_t, DoubleTag>(), stored));
  }
}

template <class T>
HWY_INLINE void condition_values(std::span<const T> values, const double* centres, double scale, float* out) {
  constexpr std::size_t kStep = hn::MaxLanes(DoubleTag());
  const DoubleTag tag;
  const hn::Rebind<float, DoubleTag> narrow;
  std::size_t col = 0;
  for (; col + kStep <= values.size(); col += kStep) {
    const auto scaled = (load_as_doubles(&values[col]) - hn::LoadU(tag, centres + col)) * hn::Set(tag, scale);
    const auto kept = hn::Min(hn::Max(scaled, hn::Set(tag, -kFarthest)), hn::Set(tag, kFarthest));
    hn::StoreU(hn::DemoteTo(narrow, kept), narrow, out + col);
  }
  for (; col < values.size(); ++col) out[col] = conditioned(values[col], centres[col], scale);
}

void condition_bytes(std::span<const std::uint8_t> values, const double* centres, double scale, float* out) {
  condition_values(values, centres, scale, out);
}

void condition_floats(std::span<const float> values, const double* centres, double scale, float* out) {
  condition_values(values, centres, scale, out);
}

void condition_doubles(std::span<const double> values, const double* centres, double scale, float* out) {
  condition_values(values, centres, scale, out);
}

}  // namespace flatland::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flatland::kernels {

HWY_EXPORT(condition_bytes);
HWY_EXPORT(condition_floats);
HWY_EXPORT(condition_doubles);

void condition_row(std::span<const std::uint8_t> values, const double* centres, double scale, float* out) {
  HWY_DYNAMIC_DISPATCH(condition_bytes)(values, centres, scale, out);
}

void condition_row(std::span<const float> values, const double* centres, double scale, float* out) {
  HWY_DYNAMIC_DISPATCH(condition_floats)(values, centres, scale, out);
}

void condition_row(std::span<const double> values, const double* centres, double scale, float* out) {
  HWY_DYNAMIC_DISPATCH(condition_doubles)(values, centres, scale, out);
}

}  // namespace flatland::kernels
#endif
