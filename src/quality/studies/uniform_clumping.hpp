#pragma once

#include "flatland/buffer.hpp"

namespace flatland::quality {

/// The expected scale-free clumping of `rows` uniform points in a cube, under Hayman's approximation that a
/// ball crosses only the nearest face. Without faces it would be 2 (c - 1) / c. Needs more than c rows.
double uniform_clumping(Index rows, int dims, int clump_size);

}  // namespace flatland::quality
