#pragma once

#include "neighbors/bucketed.hpp"

namespace flatland {

// In many dimensions, a few rows near the mean of all can be the neighbours of most others. No bucket's
// centre leads to them, so every row is compared with these hubs.

/// Collective. Up to `most` rows, the nearest to the mean first, and the same on every rank.
std::vector<Row> central_rows(const Comm& comm, const Bucketed& data, Index most);

/// Collective. Merges the hubs into the queries' lists.
void add_hubs(const Comm& comm, const Bucketed& data, std::span<const Row> hubs, const Queries& queries,
              Nearest& nearest);

}  // namespace flatland
