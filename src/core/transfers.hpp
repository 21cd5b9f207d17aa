#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/partition.hpp"

namespace flatland {

/// Matches the ranks that have work to spare with those that have room for it.
class Transfers {
 public:
  /// A negative surplus is room.
  explicit Transfers(std::span<const Index> surpluses)
      : spare_(positive_parts(surpluses, 1)), room_(positive_parts(surpluses, -1)) {}

  /// The part of the giver's surplus that goes to the taker. A giver's parts follow each other from 0.
  Range between(Index giver, Index taker) const {
    // Laid end to end, each surplus fills the rooms that lie beside it.
    const Range spare = spare_[giver];
    const auto within_spare = [&](Index place) {
      return std::clamp(place, spare.begin, spare.end) - spare.begin;
    };
    return {within_spare(room_[taker].begin), within_spare(room_[taker].end)};
  }

 private:
  static Partition positive_parts(std::span<const Index> values, Index sign) {
    std::vector<Index> sizes;
    for (const Index value : values) sizes.push_back(std::max<Index>(0, sign * value));
    return Partition::of_sizes(sizes);
  }

  Partition spare_;
  Partition room_;
};

}  // namespace flatland
