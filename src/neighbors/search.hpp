#pragma once

#include "neighbors/bucketed.hpp"
#include "neighbors/search_goal.hpp"

namespace flatland {

// Both are collective, and give neighbours in the buckets' numbering, with distances in the metric's units.

/// The neighbours of the bucketed rows among themselves.
Neighbors search_neighbors(const Context& context, const Bucketed& data, const SearchGoal& goal);

/// The nearest bucketed rows of other rows.
Neighbors search_for(const Context& context, const Bucketed& data, const SearchGoal& goal, Queries queries);

}  // namespace flatland
