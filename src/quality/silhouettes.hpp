#pragma once

#include <span>
#include <vector>

#include "comm/comm.hpp"
#include "core/random.hpp"
#include "flatland/matrix.hpp"

namespace flatland::quality {

/// Some rows of each class, which stand for all of them.
struct ClassSample {
  ClassSample(MatrixView<const float> sorted, const Partition& all_members, const Random& random);

  Matrix<float> rows;
  Partition members;
};

/// The silhouette of each row of `sorted`, whose classes are the parts of `members`. There are at least two
/// classes, none of them empty.
std::vector<double> silhouettes_of(MatrixView<const float> sorted, const Partition& members);

/// Collective. The same for some ascending places, with the work shared out and the result on every rank.
Buffer<double> shared_silhouettes(const Comm& comm, MatrixView<const float> sorted, const Partition& members,
                                  std::span<const Row> places, const ClassSample* sample);

}  // namespace flatland::quality
