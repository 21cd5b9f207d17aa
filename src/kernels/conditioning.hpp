#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "flatland/buffer.hpp"

namespace flatland::kernels {

/// Squared distances must fit a float.
inline constexpr double kFarthest = 0x1p48;

inline float conditioned(double value, double centre, double scale) {
  return static_cast<float>(std::min(std::max((value - centre) * scale, -kFarthest), kFarthest));
}

/// conditioned() of each value.
void condition_row(std::span<const std::uint8_t> values, const double* centres, double scale, float* out);
void condition_row(std::span<const float> values, const double* centres, double scale, float* out);
void condition_row(std::span<const double> values, const double* centres, double scale, float* out);

}  // namespace flatland::kernels
