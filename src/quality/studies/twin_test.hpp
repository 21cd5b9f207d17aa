#pragma once

#include <span>
#include <vector>

#include "quality/studies/clustering.hpp"
#include "quality/studies/twins.hpp"

namespace flatland::quality {

/// How a map's clustering compares with what its method draws of data without clusters.
struct TwinTest {
  static constexpr int kFewestTwins = 2;
  static constexpr double kLeastExcess = 0.015;
  static constexpr double kLeastDeviations = 2;

  double twin_mean() const;
  double twin_deviation() const;
  /// Over the most clustered twin.
  double excess() const;
  double deviations() const { return (real.silhouette - twin_mean()) / twin_deviation(); }
  bool clustered() const;

  Index rows = 0;
  Clustering real;
  std::vector<double> twin_silhouettes;
  /// This rank's rows of the first twin's map, in the partition of the points.
  Matrix<float> twin_map;
};

/// Collective. Tests each of `maps`, which was drawn by the method at the same place, against `count` twins.
std::vector<TwinTest> test_against_twins(const Context& context, const Twins& twins, int count,
                                         const EmbedOptions& options, std::span<const MethodOptions> methods,
                                         std::span<const MatrixView<const float>> maps);

enum class Tuned { kPerplexity, kNeighbors };

struct Tuning {
  MethodOptions method;
  int value = 0;
  double clumping = 0;
  /// The clumping up to which a map counts as even. Where no value reaches it, the least clumped is taken.
  double limit = 0;
};

/// Collective. The smallest value of a parameter, on a fixed ladder, at which a twin's map is not clumped.
Tuning tune_on_twin(const Context& context, const Twins& twins, const EmbedOptions& options,
                    const MethodOptions& method, Tuned parameter);

}  // namespace flatland::quality
