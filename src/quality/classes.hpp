#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/partition.hpp"
#include "core/statistics.hpp"
#include "flatland/matrix.hpp"

namespace flatland::quality {

/// The labelled rows, sorted by class. Labels that no row bears have no class.
struct Classes {
  Classes() = default;
  /// Codes lie below `labels`, or are negative for rows to leave out.
  Classes(std::span<const std::int32_t> codes, Index labels);

  Index count() const { return members.parts(); }
  /// The labelled rows of `all`, in the order of `rows`.
  Matrix<float> sorted(MatrixView<const float> all) const;

  std::vector<Row> rows;
  /// Each class's places in `rows`.
  Partition members;
  /// Each class's label.
  std::vector<std::int32_t> label;
};

/// The centre and the spread of each class.
struct Centroids {
  /// `sorted` is in the order of `members`.
  Centroids(MatrixView<const float> sorted, const Partition& members);

  Matrix<double> centres;
  /// The mean distance from the centre.
  std::vector<double> scatters;
  /// The mean squared distance from the centre.
  std::vector<double> variances;
};

}  // namespace flatland::quality
