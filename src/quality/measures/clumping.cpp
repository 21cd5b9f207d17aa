// Hayman's measure: the mean number of other points within a small radius, which follows from the distance
// to the c-th nearest.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "quality/measures.hpp"

namespace flatland::quality {
namespace {

Score clumping(Subject& subject) {
  const Index c = subject.options.clump_size;
  if (subject.rows() <= c)
    return undefined(fmt::format("a clump size of {} needs more than {} rows", c, subject.rows()));
  const bool as_printed = subject.options.clump_radius == "printed";
  const double power = 2 / static_cast<double>(subject.whole.cols());
  const double share = 2 / static_cast<double>(c);
  const double unit = subject.map.space().metric.unit;
  const MapTree& tree = subject.tree();

  const std::vector<Row> rows = choose_rows(subject.context, subject.options, subject.rows(), tree.budget());
  const Buffer<double> counts = shared_terms(subject.context.comm, std::ssize(rows), [&](Index at) {
    const std::vector<MapTree::Neighbor> nearest = tree.nearest(rows[at], c);
    const double squared_alpha =
        std::ranges::max(nearest, {}, &MapTree::Neighbor::squared_distance).squared_distance;
    if (as_printed) {
      const double squared_radius = std::pow(share * std::sqrt(squared_alpha) * unit, power) / (unit * unit);
      return static_cast<double>(tree.count_within(rows[at], static_cast<float>(squared_radius)));
    }
    // A pile of copies is the tightest of clumps, though its radius is zero.
    if (squared_alpha == 0) return static_cast<double>(c - 1);
    const double squared_radius = squared_alpha * std::pow(share, power);
    const auto is_inside = [&](const MapTree::Neighbor& other) {
      return other.squared_distance < squared_radius;
    };
    return static_cast<double>(std::ranges::count_if(nearest, is_inside));
  });
  return estimate(counts, subject.rows());
}

}  // namespace

Measure clumping_measure() {
  return {{"clumping", Better::kLower, Needs::kMapAlone,
           "How many points crowd closely round each point; an even scatter gives about 1.9"},
          clumping};
}

}  // namespace flatland::quality
