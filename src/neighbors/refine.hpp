#pragma once

#include "neighbors/shortlist.hpp"
#include "neighbors/space.hpp"

namespace flatland {

// What is done to the lists of a rank's own rows once the buckets have been searched.

/// Collective. A row joins the lists of the rows that it lists, where it is among their `judged` nearest.
void add_reverse_edges(const Comm& comm, const Partition& owners, Index judged, Nearest& nearest);

Nearest first_of(Nearest nearest, Index k);

/// Collective. Measures the first candidates of lists that may hold estimates, and keeps the k nearest.
Nearest nearest_by_true_distance(const Comm& comm, const Space& space, const Nearest& candidates, Index k);

}  // namespace flatland
