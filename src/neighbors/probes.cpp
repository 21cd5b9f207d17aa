#include "neighbors/probes.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/parallel.hpp"

namespace flatland {

float remoteness(std::span<const float> distances, Index place) {
  const float gap = distances[place] > distances[0] ? 1 - distances[0] / distances[place] : 0;
  return (static_cast<float>(place) + 0.5F) * gap * gap;
}

ProbeRule ProbeRule::with_mean(double mean, Index least, MatrixView<const float> distances) {
  std::vector<float> optional;
  for (Index row = 0; row < distances.rows(); ++row) {
    for (Index place = least; place < distances.cols(); ++place)
      optional.push_back(remoteness(distances.row(row), place));
  }
  const Index taken =
      std::lround((mean - static_cast<double>(least)) * static_cast<double>(distances.rows()));
  if (taken >= std::ssize(optional)) return {distances.cols(), distances.cols()};
  if (taken <= 0) return {distances.cols(), least, -1};
  std::ranges::nth_element(optional, optional.begin() + taken - 1);
  return {distances.cols(), least, optional[taken - 1]};
}

void ProbeRule::trim(MatrixView<Row> centres, MatrixView<const float> distances) const {
  for_rows(centres.rows(), [&](Index row) {
    Index count = 0;
    while (visits(distances.row(row), count)) ++count;
    std::ranges::fill(centres.row(row).subspan(count), kNoBucket);
  });
}

}  // namespace flatland
