#pragma once

#include "flatland/checkpoints.hpp"
#include "neighbors/search.hpp"

namespace flatland {

/// The points and their neighbours, in the search's order.
struct Searched {
  Space space;
  SearchState state;
};

// Both are collective.

/// Takes the points out of the input, so that the source is all that keeps them.
std::pair<RowSource, Metric> take_points(const Context& context, std::optional<Points>& points,
                                         const SpaceOptions& options);

Searched search_points(const Context& context, RowSource source, const Metric& metric,
                       const SearchGoal& goal);

}  // namespace flatland
