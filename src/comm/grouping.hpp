#pragma once

#include "comm/comm.hpp"

namespace flatland {

/// The items whose keys this rank owns. Items are numbered over all ranks.
struct Grouped {
  /// By key, and ascending within one.
  Buffer<Row> items;
  /// Of places in `items`: a part for each of this rank's keys.
  Partition places;
};

/// Collective. `keys` has one for each of this rank's items.
Grouped group_by_key(const Comm& comm, const Partition& key_owners, std::span<const Row> keys);

}  // namespace flatland
