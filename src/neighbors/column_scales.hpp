#pragma once

#include <vector>

#include "comm/comm.hpp"
#include "flatland/points.hpp"

namespace flatland {

struct ColumnRange {
  std::vector<double> low;
  std::vector<double> high;
  std::vector<double> unstored_zeros;
};

/// Collective. Refuses a value that is not finite, by row and column.
ColumnRange column_ranges(const Comm& comm, const Points& points, Index first_row);

/// (value - mean) * factor has mean 0 and variance 1, or is 0 in a constant column.
struct ColumnScales {
  std::vector<double> means;
  std::vector<double> factors;
};

/// Collective.
ColumnScales column_scales(const Comm& comm, const Points& points, const ColumnRange& range);

}  // namespace flatland
