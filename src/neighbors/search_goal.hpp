#pragma once

#include <algorithm>

#include "flatland/neighbors.hpp"

namespace flatland {

struct SearchGoal {
  Index k;
  /// The share of true neighbours to find; 1 compares all pairs.
  double recall;
  /// For a map: the search stops short of the recall at a cost of n log n, and distances may be estimates.
  bool budgeted;
  /// A budgeted search judges at least so many neighbours.
  Index least_judged = 15;
  /// It makes so many comparisons in all, or fewer of very wide rows, even if the recall needs less.
  double free_comparisons = 0;

  /// The neighbours that the recall applies to. A map's weight lies on the nearest third.
  Index judged() const { return budgeted ? std::min(k, std::max(least_judged, k / 3)) : k; }
};

/// A search keeps to a budget only if the options name no recall.
SearchGoal search_goal(const SearchOptions& options, Index k, bool budgeted);

}  // namespace flatland
