#include "layout/placement.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/statistics.hpp"

namespace flatland {
namespace {

Index weighted_medoid(MatrixView<const float> points, std::span<const float> weights) {
  std::vector<double> costs(points.rows(), 0.0);
  for (Index from = 0; from < points.rows(); ++from) {
    for (Index to = 0; to < points.rows(); ++to) {
      costs[from] += weights[to] * std::sqrt(squared_gap(points.row(from), points.row(to)));
    }
  }
  return std::ranges::min_element(costs) - costs.begin();
}

void settle(MatrixView<const float> points, std::span<const float> weights, std::span<float> place) {
  constexpr int kSteps = 8;
  std::ranges::copy(points.row(weighted_medoid(points, weights)), place.begin());
  std::vector<double> gaps(points.rows());
  for (Index at = 0; at < points.rows(); ++at) gaps[at] = squared_gap(place, points.row(at));
  // The attraction's scale is that of the neighbours themselves, so it suits any method's map.
  const double scale = quantile(gaps, 0.25);
  std::vector<double> sum(place.size());
  for (int step = 0; step < kSteps && scale > 0; ++step) {
    std::ranges::fill(sum, 0.0);
    double total = 0;
    for (Index at = 0; at < points.rows(); ++at) {
      const double pull = weights[at] / (scale + squared_gap(place, points.row(at)));
      for (Index dim = 0; dim < points.cols(); ++dim) sum[dim] += pull * points(at, dim);
      total += pull;
    }
    std::ranges::transform(sum, place.begin(),
                           [&](double value) { return static_cast<float>(value / total); });
  }
}

}  // namespace

Matrix<float> place_among_neighbors(const Graph& weights, MatrixView<const float> ends) {
  Matrix<float> placed(weights.rows(), ends.cols());
  for_rows(weights.rows(), [&](Index row) {
    const Range edges = edges_of(weights, row);
    settle(ends.slice(edges.begin, edges.size()),
           std::span(weights.values).subspan(edges.begin, edges.size()), placed.row(row));
  });
  return placed;
}

}  // namespace flatland
