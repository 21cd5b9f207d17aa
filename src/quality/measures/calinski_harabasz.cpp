#include <limits>

#include "quality/measures.hpp"

namespace flatland::quality {
namespace {

Score calinski_harabasz(Subject& subject) {
  const Partition& members = subject.reference.classes.members;
  const Centroids centroids(subject.sorted(), members);
  const auto rows = static_cast<double>(members.rows());
  const auto classes = static_cast<double>(members.parts());
  const auto size_of = [&](Index group) { return static_cast<double>(members[group].size()); };

  std::vector<double> centre(centroids.centres.cols(), 0);
  for (Index group = 0; group < members.parts(); ++group) {
    for (Index col = 0; col < std::ssize(centre); ++col) {
      centre[col] += centroids.centres(group, col) * size_of(group) / rows;
    }
  }
  double between = 0;
  double within = 0;
  for (Index group = 0; group < members.parts(); ++group) {
    between += size_of(group) * squared_gap(centroids.centres.row(group), std::span(centre));
    within += size_of(group) * centroids.variances[group];
  }
  if (within > 0) return exact(between / (classes - 1) / (within / (rows - classes)));

  const std::span<const float> first = subject.sorted().row(0);
  for (Index group = 1; group < members.parts(); ++group) {
    if (squared_gap(first, centroids.centres.row(group)) == 0) continue;
    Score score = exact(std::numeric_limits<double>::infinity());
    score.note = "each class lies on a single spot";
    return score;
  }
  return undefined("all labelled rows lie on the same spot");
}

}  // namespace

Measure calinski_harabasz_measure() {
  return {{"calinski_harabasz", Better::kHigher, Needs::kLabels,
           "The variance between classes over the variance within them"},
          calinski_harabasz};
}

}  // namespace flatland::quality
