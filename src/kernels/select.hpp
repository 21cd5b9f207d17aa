#pragma once

#include <cstdint>
#include <span>

#include "flatland/buffer.hpp"

namespace flatland::kernels {

// The inputs lie in Buffers. Comparing whole vectors beats branching on each value at these sizes.

/// Writes the places of the values that are at most `limit`, and returns their number.
Index places_at_most(std::span<const float> values, float limit, Row* places);

/// Where a selection goes. Up to kSpareSelected places after its end are overwritten.
struct Selected {
  Row* ids;
  float* values;
};
inline constexpr Index kSpareSelected = 16;

/// Copies the values above `low` and up to `high`, whose ids count from `first_id`. Returns their number.
Index select_between(std::span<const float> values, Row first_id, float low, float high, Selected into);

/// Moves those of a list's `count` values that are at most `limit` to its front. Returns their number.
Index keep_at_most(Selected list, Index count, float limit);

/// A limit that at least `least` of the values are at or below, and, unless ties prevent it, at most `most`.
/// There must be `least` values, all finite.
float limit_for_count(std::span<const float> values, Index least, Index most);

/// Writes distinct keys, all below 2^63, in ascending order.
void sort_distinct(std::span<const std::uint64_t> keys, std::uint64_t* sorted);

}  // namespace flatland::kernels
