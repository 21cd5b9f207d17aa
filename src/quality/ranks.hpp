#pragma once

#include <span>

#include "flatland/buffer.hpp"

namespace flatland::quality {

/// For each value, how many are smaller. It takes linear time. No value may be negative.
Buffer<Row> ranks_of(std::span<const float> values);
Buffer<Row> ranks_of(std::span<const Row> values);

}  // namespace flatland::quality
