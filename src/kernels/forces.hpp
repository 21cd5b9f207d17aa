#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "flatland/matrix.hpp"

namespace flatland::kernels {

inline constexpr Index kMostDims = 64;
/// A multiple of the lanes of every instruction set.
inline constexpr Index kSliceLanes = 16;

/// Points of the map with a row for each dimension, so that a vector holds one coordinate of several points.
/// Kernels read whole vectors, so every row has kSliceLanes finite values past the last point used.
using Pool = MatrixView<const float>;

/// A partner pulls with c(s) times the vector to it, where s is the squared distance.
struct PairLaw {
  enum Kind {
    /// 1
    kSpring,
    /// 1 / (1 + a s)
    kCauchy,
    /// 1 / (1 + a s)^2
    kSquaredCauchy,
    /// 1 / (1 + a s)^b
    kStudent,
    /// a s^(b - 1) / (1 + a s^b)
    kUmapAttraction,
    /// 1 / (s (1 + a s^b)), with s no less than `core`
    kUmapRepulsion,
    /// 1 / ((0.1 + s) (1 + s)), with s no less than `core`
    kLargeVisRepulsion,
  };
  Kind kind = kSpring;
  float a = 1;
  float b = 1;
  float core = 0;
};

/// Anchors that meet their partners side by side, each in a lane of its own. No sum crosses lanes, so an
/// anchor's bits do not depend on its companions.
struct Slice {
  /// Rows of Pairs::anchors. One may have several lanes.
  std::array<std::uint8_t, kSliceLanes> anchors{};
  /// The lanes in use.
  std::int32_t lanes = 0;
  /// At least 1. At each step, a lane meets the entry first + step * Pairs::stride + lane.
  std::int32_t steps = 0;
  Index first = 0;
};

/// The weight of an entry that only fills its slice. It acts as zero, but can be told from it.
inline constexpr float kNoPair = -0.0F;

/// Kernels read this far past the last of Pairs::ends.
inline constexpr Index kSpareEnds = 192;

/// Matrices with a row for each point lie in Buffers.
struct Pairs {
  MatrixView<const float> anchors;
  std::span<const Slice> slices;
  Index stride;
  /// By entry.
  const float* weights;
  /// With `ends`, entry e is row ends[e] of `partners`. Without, that is a Pool and e a place in it.
  MatrixView<const float> partners;
  const Row* ends = nullptr;
};

/// Adds to each anchor's force the weighted pulls of its partners, times its strength. A negative one repels.
void add_pair_forces(const PairLaw& law, const Pairs& pairs, const float* strengths,
                     MatrixView<float> forces);

/// Adds to each anchor's value the weighted sum of c(s).
void sum_pair_law(const PairLaw& law, const Pairs& pairs, float* sums);

}  // namespace flatland::kernels
