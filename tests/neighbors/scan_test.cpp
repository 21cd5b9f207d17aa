#include "neighbors/scan.hpp"

#include <cmath>

#include "comm/rows.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"

namespace flatland {
using namespace testing;
namespace {

constexpr Index kNeighbors = 8;

/// A flat cloud of few dimensions in many columns, so that neighbours are near beside the codes' error.
Matrix<float> thin_cloud(Index rows, Index dims, Index cols) {
  const Matrix<float> places = noise(rows, dims);
  const Matrix<float> axes = noise(dims, cols, 2);
  Matrix<float> points(rows, cols, 0.0F);
  for (Index row = 0; row < rows; ++row) {
    for (Index dim = 0; dim < dims; ++dim) {
      for (Index col = 0; col < cols; ++col) points(row, col) += places(row, dim) * axes(dim, col);
    }
  }
  return points;
}

/// One bucket at a time, as if each were borrowed from another rank.
Nearest scan_in_order(const Queries& queries, const std::vector<Row>& order) {
  const Partition buckets = Partition::even(queries.points.rows(), std::ssize(order));
  Nearest nearest(queries.points.rows(), kNeighbors);
  for (const Row bucket : order) {
    const Range rows = buckets[bucket];
    const std::vector<BucketPlace> held{{bucket, rows}};
    scan({}, queries, {}, BucketSet(queries.points.slice(rows.begin, rows.size()), held), nearest);
  }
  return nearest;
}

std::vector<double> sorted_squares_from(const Matrix<float>& points, Index query) {
  std::vector<double> squares;
  for (Index row = 0; row < points.rows(); ++row) {
    if (row != query) squares.push_back(squared_distance(points.row(query), points.row(row)));
  }
  std::ranges::sort(squares);
  return squares;
}

}  // namespace

TEST_CASE("a scan that may use estimates is near the truth, and the same in any order of the buckets") {
  const Index dims = GENERATE(2, 5, 40);
  const Index cols = GENERATE(50, 300);
  CAPTURE(dims, cols);
  const Matrix<float> points = thin_cloud(900, dims, cols);
  const Buffer<Row> ids = numbers_of({0, points.rows()});
  const Queries queries{points, ids, true, true};
  const Nearest nearest = scan_in_order(queries, {0, 1, 2, 3, 4});
  const Nearest reordered = scan_in_order(queries, {3, 4, 1, 0, 2});
  CHECK(nearest.ids == reordered.ids);
  CHECK(nearest.values == reordered.values);

  double errors = 0;
  for (Index query = 0; query < points.rows(); query += 9) {
    const std::vector<double> squares = sorted_squares_from(points, query);
    for (Index at = 0; at < kNeighbors; ++at)
      errors += std::abs(std::sqrt(nearest.values(query, at) / squares[at]) - 1);
  }
  CHECK(errors / (100 * kNeighbors) < 0.005);
}

}  // namespace flatland
