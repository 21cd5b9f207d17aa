#pragma once

#include <span>

#include "core/partition.hpp"
#include "core/random.hpp"
#include "flatland/matrix.hpp"

namespace flatland::quality {

/// Some rows of each class, which stand for all of them.
struct ClassSample {
  ClassSample(MatrixView<const float> sorted, const Partition& all_members, const Random& random);

  Matrix<float> rows;
  Partition members;
};

/// Writes the silhouettes of the rows `places` of `sorted`, whose classes are the parts of `members`. There
/// are at least two classes, none of them empty.
void silhouettes_of(MatrixView<const float> sorted, const Partition& members, std::span<const Row> places,
                    std::span<double> silhouettes, const ClassSample* sample = nullptr);

}  // namespace flatland::quality
