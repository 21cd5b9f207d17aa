#include <cmath>

#include "quality/measures.hpp"

namespace flatland::quality {
namespace {

int order_of(float a, float b) {
  return static_cast<int>(a > b) - static_cast<int>(a < b);
}

/// Over all pairs of one anchor's partners. A tie in one space alone counts half.
double share_in_order(std::span<const Row> partners, std::span<const float> data,
                      std::span<const float> map) {
  int triplets = 0;
  int half_errors = 0;
  for (std::size_t first = 0; first < partners.size(); ++first) {
    for (std::size_t second = 0; second < first; ++second) {
      triplets += static_cast<int>(partners[first] != partners[second]);
      half_errors += std::abs(order_of(data[first], data[second]) - order_of(map[first], map[second]));
    }
  }
  return 1 - half_errors / (2.0 * std::max(triplets, 1));
}

Score triplet_accuracy(Subject& subject) {
  if (subject.rows() < 3) return undefined("it needs at least 3 rows");
  const Comm& comm = subject.context.comm;
  const Pairs& pairs = subject.pairs();
  const Matrix<float>& data = subject.reference.points->distances(comm, pairs);
  const Matrix<float>& map = subject.map.distances(comm, pairs);
  const Buffer<double> shares = shared_terms(comm, data.rows(), [&](Index anchor) {
    return share_in_order(pairs.partners.row(anchor), data.row(anchor), map.row(anchor));
  });
  return estimate(shares, pairs.complete ? subject.rows() : kEndless);
}

}  // namespace

Measure triplet_accuracy_measure() {
  return {{"triplet_accuracy", Better::kHigher, Needs::kPoints,
           "How often the nearer of two random points is also nearer on the map; chance gives 0.5"},
          triplet_accuracy};
}

}  // namespace flatland::quality
