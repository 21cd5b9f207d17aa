#pragma once

#include "neighbors/bucketed.hpp"

namespace flatland {

/// Queries, and the place for their neighbours.
struct SearchRequest {
  Queries queries;
  ProbeRule rule;
  /// Null, or as many of each query's nearest centres as the rule lists.
  const Nearest* centres;
  Nearest& nearest;
};

/// Collective. Scans the buckets that some of the queries visit, in `own` and on other ranks.
void search_batch(const Context& context, const Bucketed& data, const BucketSet& own,
                  const SearchRequest& request, Range rows);

}  // namespace flatland
