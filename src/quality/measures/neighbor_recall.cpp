#include <fmt/core.h>

#include <algorithm>

#include "comm/rows.hpp"
#include "quality/measures.hpp"

namespace flatland::quality {
namespace {

/// For this rank's rows of the map, against the neighbours that the approximate search found.
Matrix<float> searched_recalls(Subject& subject) {
  const Range own = subject.own_rows();
  const Buffer<Row> rows = numbers_of(own);
  const RowRoute route(subject.context.comm, subject.reference.points->space().owners, rows);
  const Matrix<Row> truth = route.fetch<Row>(*subject.reference.searched_neighbors);

  const MapTree& tree = subject.tree();
  Matrix<float> recalls(own.size(), 1);
  for_rows(own.size(), [&](Index at) {
    const auto is_true = [&](const MapTree::Neighbor& neighbor) {
      return std::ranges::contains(truth.row(at), neighbor.row);
    };
    const auto kept = std::ranges::count_if(tree.nearest(rows[at], truth.cols()), is_true);
    recalls(at, 0) = static_cast<float>(kept) / static_cast<float>(truth.cols());
  });
  return recalls;
}

Matrix<float> own_recalls(std::span<const double> shares, Range own) {
  return {Buffer<float>(shares.begin() + own.begin, shares.begin() + own.end), own.size(), 1};
}

Score neighbor_recall(Subject& subject) {
  const Index k = subject.options.neighbors;
  if (subject.rows() <= k)
    return undefined(fmt::format("{} neighbours need more than {} rows", k, subject.rows()));
  const Neighborhoods& drawn = subject.map.neighborhoods(subject.context, subject.options);
  const Neighborhoods& truth = subject.reference.points->neighborhoods(subject.context, subject.options);
  const std::vector<double> shares = truth.shares_kept(subject.context.comm, drawn);
  if (subject.options.per_point) {
    subject.details.point_recalls = subject.reference.searched_neighbors
                                        ? searched_recalls(subject)
                                        : own_recalls(shares, subject.own_rows());
  }
  return estimate(shares, subject.rows());
}

}  // namespace

Measure neighbor_recall_measure() {
  return {{"neighbor_recall", Better::kHigher, Needs::kPoints,
           "The share of a point's true neighbours that are its neighbours on the map"},
          neighbor_recall};
}

}  // namespace flatland::quality
