#include "quality/classes.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"

namespace flatland::quality {

Classes::Classes(std::span<const std::int32_t> codes, Index labels) {
  std::vector<Index> counts(labels, 0);
  for (const std::int32_t code : codes) {
    if (code >= 0) ++counts[code];
  }
  std::vector<Index> sizes;
  std::vector<Index> next_place(labels);
  Index labelled = 0;
  for (std::int32_t code = 0; code < labels; ++code) {
    if (counts[code] == 0) continue;
    label.push_back(code);
    sizes.push_back(counts[code]);
    next_place[code] = labelled;
    labelled += counts[code];
  }
  members = Partition::of_sizes(sizes);
  rows.resize(labelled);
  for (Row row = 0; row < codes.size(); ++row) {
    if (codes[row] >= 0) rows[next_place[codes[row]]++] = row;
  }
}

Matrix<float> Classes::sorted(MatrixView<const float> all) const {
  Matrix<float> result(std::ssize(rows), all.cols());
  for_rows(result.rows(),
           [&](Index place) { std::ranges::copy(all.row(rows[place]), result.row(place).begin()); });
  return result;
}

Centroids::Centroids(MatrixView<const float> sorted, const Partition& members)
    : centres(members.parts(), sorted.cols(), 0),
      scatters(members.parts(), 0),
      variances(members.parts(), 0) {
  // One thread sums a whole class, in row order, so that the bits do not depend on their number.
  for_rows(members.parts(), [&](Index group) {
    const Range places = members[group];
    const auto size = static_cast<double>(places.size());
    const std::span<double> centre = centres.row(group);
    for (Index place = places.begin; place < places.end; ++place) {
      for (Index col = 0; col < sorted.cols(); ++col) centre[col] += sorted(place, col);
    }
    for (double& value : centre) value /= size;
    for (Index place = places.begin; place < places.end; ++place) {
      const double square = squared_gap(sorted.row(place), centre);
      variances[group] += square / size;
      scatters[group] += std::sqrt(square) / size;
    }
  });
}

}  // namespace flatland::quality
