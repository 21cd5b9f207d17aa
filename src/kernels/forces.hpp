#pragma once

#include <span>

#include "core/partition.hpp"
#include "flatland/matrix.hpp"

namespace flatland::kernels {

inline constexpr Index kMostDims = 64;

/// Points of the map with a row for each dimension, so that a vector holds one coordinate of several points.
/// Kernels read whole vectors, so every row has kPartnerPadding finite values past the last point used.
using Partners = MatrixView<const float>;
inline constexpr Index kPartnerPadding = 16;

/// Writes the chosen rows of `map`, which lies in a Buffer, to the first columns of `partners`.
void gather_partners(MatrixView<const float> map, std::span<const Row> chosen, MatrixView<float> partners);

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
    /// gain a s^(b - 1) / (1 + a s^b), clipped
    kUmapAttraction,
    /// gain / ((0.001 + s) (1 + a s^b)), clipped
    kUmapRepulsion,
    /// gain / ((0.1 + s) (1 + s)), clipped
    kLargeVisRepulsion,
  };
  Kind kind = kSpring;
  float a = 1;
  float b = 1;
  float gain = 1;
  /// The most that one partner adds to one coordinate, before its weight.
  float clip = 0;
};

/// Anchor i meets the partners runs[i], each with its weight.
struct Pairs {
  MatrixView<const float> anchors;
  Partners partners;
  const float* weights;
  const Range* runs;
};

/// Adds to each anchor's force the weighted pulls of its partners, times its strength. A negative one repels.
void add_pair_forces(const PairLaw& law, const Pairs& pairs, const float* strengths,
                     MatrixView<float> forces);

/// Writes each anchor's weighted sum of c(s).
void sum_pair_law(const PairLaw& law, const Pairs& pairs, double* sums);

/// Each anchor has `near_count` near partners, a multiple of kPartnerPadding. It goes through them several
/// times, with another far partner for each triplet.
struct Triplets {
  MatrixView<const float> anchors;
  /// Anchor i's start at i * near_count.
  Partners near;
  Index near_count;
  /// Anchor i's start at far_starts[i].
  Partners far;
  const Row* far_starts;
  /// A row for each anchor, in the order of its far partners.
  MatrixView<const float> weights;
};

/// Adds minus the gradient, at the anchor, of the sum of w (1 + s_near) / (2 + s_near + s_far).
void add_triplet_forces(const Triplets& triplets, MatrixView<float> forces);

}  // namespace flatland::kernels
