#pragma once

#include "flatland/buffer.hpp"
#include "flatland/options.hpp"

namespace flatland {

/// What TriMap stores for each row.
struct TripletCounts {
  Index near;
  Index triplets;
};

/// For resolved options.
TripletCounts triplet_counts(const MethodOptions& options, Index rows);

}  // namespace flatland
