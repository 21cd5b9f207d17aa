#pragma once

#include <limits>
#include <span>

#include "flatland/matrix.hpp"

namespace flatland {

/// The buckets that each query visits, nearest first and up to the first kNoBucket. With no columns, every
/// query visits all of them.
using Probes = MatrixView<const Row>;
inline constexpr Row kNoBucket = ~Row{0};

/// How little a row can hope to find at the centre with this place in its list, given the list's ascending
/// squared distances. A row deep inside a bucket has its neighbours there, and one between many has them in
/// all. For the same recall, choosing by this takes a fifth to a quarter fewer probes than a fixed number.
float remoteness(std::span<const float> distances, Index place);

/// Which buckets a row visits.
struct ProbeRule {
  /// It chooses from so many nearest centres. With 0 it visits all.
  Index listed = 0;
  /// It visits so many of them at least, and more up to a remoteness.
  Index least = 0;
  float most_remote = std::numeric_limits<float>::infinity();

  /// The rule under which the rows with these lists visit `mean` buckets on average.
  static ProbeRule with_mean(double mean, Index least, MatrixView<const float> distances);

  bool is_exhaustive() const { return listed == 0; }
  bool visits(std::span<const float> distances, Index place) const {
    return place < listed && (place < least || remoteness(distances, place) <= most_remote);
  }
  /// Turns lists of centres into probes.
  void trim(MatrixView<Row> centres, MatrixView<const float> distances) const;
};

}  // namespace flatland
