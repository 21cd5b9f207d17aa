#pragma once

#include <span>
#include <vector>

#include "comm/context.hpp"
#include "flatland/embed.hpp"

namespace flatland::quality {

/// Data without structure that resembles some points: one cloud with their covariance. Twins with even
/// numbers are Gaussian, and the others uniform in a box, whose maps look a little more clustered for lack of
/// tails.
///
/// A twin lies along the principal axes, which no method can tell from the original ones.
class Twins {
 public:
  /// Collective. Keeps nothing of the points but their variances and their partition.
  Twins(const Context& context, Points points, const SpaceOptions& options);

  /// Of the points.
  const Partition& owners() const { return owners_; }

  /// Some rows of the twin with this number.
  Matrix<float> draw(Index number, Range rows) const;

  /// Collective. Searches a twin once for the planned maps. This rank holds the given rows of it.
  Mapper mapper(const Comm& comm, Index number, Range rows, const EmbedOptions& options,
                std::span<const MethodOptions> planned) const;

 private:
  Random random_;
  Partition owners_;
  /// Along each axis, largest first.
  std::vector<double> deviations_;
};

}  // namespace flatland::quality
