#pragma once

#include "neighbors/centroids.hpp"
#include "neighbors/row_source.hpp"

namespace flatland {

struct CentrePlan {
  /// Training ends with about so many.
  Index count;
  /// So many ranks hold all the centres between them. It changes no result.
  int team_size = 1;
  /// So many of each row's nearest centres are kept from the search for its bucket, for that for its
  /// neighbours.
  Index kept = 0;
  /// One rank orders about so many centres by itself.
  Index region_size = 8192;
};

/// Collective. k-means on a sample.
Centroids train_centroids(const Context& context, const RowSource& source, const CentrePlan& plan);

}  // namespace flatland
