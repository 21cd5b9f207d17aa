#pragma once

#include <span>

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

/// Writes the silhouettes of the rows `places` of `sorted`, whose classes are the parts of `members`. There
/// are at least two classes, none of them empty.
void silhouettes_of(MatrixView<const float> sorted, const Partition& members, std::span<const Row> places,
                    std::span<double> silhouettes, const ClassSample* sample = nullptr);

/// Collective. The same for ascending places, with the work shared out and the result on every rank.
Buffer<double> shared_silhouettes(const Comm& comm, MatrixView<const float> sorted, const Partition& members,
                                  std::span<const Row> places, const ClassSample* sample);

}  // namespace flatland::quality
