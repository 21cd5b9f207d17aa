#pragma once

#include "comm/context.hpp"
#include "flatland/matrix.hpp"

namespace flatland::quality {

/// How clustered a map looks, without labels.
struct Clustering {
  /// The best silhouette of k-means, over k up to 24, on a sample of the map.
  double silhouette = 0;
  int clusters = 1;
};

/// Collective. `map` holds this rank's rows.
Clustering clustering_of(const Context& context, MatrixView<const float> map, Index fewest_clusters = 2);

}  // namespace flatland::quality
