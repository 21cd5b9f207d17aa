#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "quality/measures.hpp"

namespace flatland::quality {
namespace {

struct Rival {
  Index group = 0;
  double ratio = -1;
};

Rival worst_rival(const Centroids& centroids, Index group) {
  Rival worst;
  for (Index other = 0; other < centroids.centres.rows(); ++other) {
    if (other == group) continue;
    const double spread = centroids.scatters[group] + centroids.scatters[other];
    const double gap = std::sqrt(squared_gap(centroids.centres.row(group), centroids.centres.row(other)));
    // Coordinates are floats, so a smaller gap is only their rounding.
    if (gap <= spread * std::numeric_limits<float>::epsilon())
      return {other, std::numeric_limits<double>::infinity()};
    if (spread / gap > worst.ratio) worst = {other, spread / gap};
  }
  return worst;
}

Score davies_bouldin(Subject& subject) {
  const Classes& classes = subject.reference.classes;
  const Centroids centroids(subject.sorted(), classes.members);

  const Buffer<double> ratios = shared_terms(subject.context.comm, classes.count(), [&](Index group) {
    return worst_rival(centroids, group).ratio;
  });

  const auto worst = std::ranges::max_element(ratios);
  if (std::isfinite(*worst)) return exact(mean_of(ratios));
  const auto name = [&](Index group) { return subject.reference.label_names[classes.label[group]]; };
  const Index group = worst - ratios.begin();
  Score score = exact(*worst);
  score.note = fmt::format("labels '{}' and '{}' have the same centroid", name(group),
                           name(worst_rival(centroids, group).group));
  return score;
}

}  // namespace

Measure davies_bouldin_measure() {
  return {{"davies_bouldin", Better::kLower, Needs::kLabels,
           "The spread of a class and its worst rival, over the gap between their centres"},
          davies_bouldin};
}

}  // namespace flatland::quality
