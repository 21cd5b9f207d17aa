#pragma once

#include "comm/comm.hpp"
#include "flatland/matrix.hpp"

namespace flatland {

/// The items whose keys this rank owns. Items are numbered over all ranks.
struct Grouped {
  /// By key, and ascending within one.
  Buffer<Row> items;
  /// Of places in `items`: a part for each of this rank's keys.
  Partition places;
};

/// Collective. `keys` has a row for each of this rank's items, which is listed under each key in it.
Grouped group_by_key(const Comm& comm, const Partition& key_owners, MatrixView<const Row> keys);

}  // namespace flatland
