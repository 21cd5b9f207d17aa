// Amid and Warmuth's score: exp(-(E - E_pca) / E_pca), where E is the squared error that is left when the
// points are rebuilt from the map by least squares.
#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "comm/exact_sum.hpp"
#include "core/fixed_point.hpp"
#include "neighbors/pca.hpp"
#include "quality/measures.hpp"

namespace flatland::quality {
namespace {

/// Below this share of the total, a sum of squares of floats is only their rounding.
constexpr double kRoundingShare = 1e-12;

using Direction = std::vector<double>;

double inner(const Direction& a, const Direction& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Orthonormal vectors that span the constant and the map's columns.
std::vector<Direction> basis_of(MatrixView<const float> map) {
  std::vector<Direction> basis{Direction(map.rows(), 1 / std::sqrt(static_cast<double>(map.rows())))};
  for (Index col = 0; col < map.cols(); ++col) {
    Direction next(map.rows());
    for (Index row = 0; row < map.rows(); ++row) next[row] = map(row, col);
    const double before = inner(next, next);
    for (const Direction& earlier : basis) {
      const double overlap = inner(next, earlier);
      for (Index row = 0; row < map.rows(); ++row) next[row] -= overlap * earlier[row];
    }
    const double after = inner(next, next);
    if (after <= kRoundingShare * before) continue;
    for (double& value : next) value /= std::sqrt(after);
    basis.push_back(std::move(next));
  }
  return basis;
}

double total_squares(const Comm& comm, MatrixView<const float> points) {
  Buffer<double> squares(points.rows(), 0);
  for_rows(points.rows(), [&](Index row) {
    for (const double value : points.row(row)) squares[row] += value * value;
  });
  return exact_sum(comm, squares);
}

/// As a share of the points' sum of squares.
double rebuilding_loss(const Comm& comm, Reference& reference, MatrixView<const float> map) {
  const Space& space = reference.points->space();
  const MatrixView<const float> points = space.points;
  const Index first_row = space.owners[comm.rank()].begin;
  const std::vector<Direction> basis = basis_of(map);
  const double total = reference.once("total squares", [&] { return total_squares(comm, points); });
  // No product of a unit vector with part of a column exceeds the root of the total.
  const FixedPoint fixed(2 * std::sqrt(total));

  Matrix<double> products(std::ssize(basis), points.cols(), 0);
  PerThread<Matrix<double>> partial(products);
  for_rows(points.rows(), [&](Index row) {
    Matrix<double>& sums = partial.local();
    const float* values = points.row(row).data();
    for (Index direction = 0; direction < sums.rows(); ++direction) {
      const double weight = basis[direction][first_row + row];
      double* sum = sums.row(direction).data();
      for (Index col = 0; col < points.cols(); ++col) sum[col] += fixed(weight * values[col]);
    }
  });
  partial.for_each([&](const Matrix<double>& sums) {
    for (Index at = 0; at < products.size(); ++at) products.data()[at] += sums.data()[at];
  });
  comm.reduce(products.values(), Reduction::kSum);

  double explained = 0;
  for (const double product : products.values()) explained += product * product;
  return 1 - explained / total;
}

double pca_loss(Subject& subject, Index dims) {
  const Comm& comm = subject.context.comm;
  Reference& reference = subject.reference;
  return reference.once(fmt::format("loss of {} components", dims), [&] {
    const Matrix<float> components =
        principal_components(subject.context, reference.points->space().points, dims, PcaEffort::kAccurate);
    return rebuilding_loss(comm, reference, whole_map(comm, components));
  });
}

Score global_score(Subject& subject) {
  constexpr double kNoLoss = 1e-9;
  const Space& space = subject.reference.points->space();
  const Index dims = subject.whole.cols();
  const double best = dims < space.points.cols() ? pca_loss(subject, dims) : 0;
  if (best < kNoLoss || std::isnan(best)) {
    return undefined(fmt::format("PCA loses nothing of these points in {} dimensions", dims));
  }
  // The components are approximate, so a map may beat them by a hair.
  const double loss = std::max(best, rebuilding_loss(subject.context.comm, subject.reference, subject.whole));
  return exact(std::exp(-(loss - best) / best));
}

}  // namespace

Measure global_score_measure() {
  return {{"global_score", Better::kHigher, Needs::kPoints,
           "How well the data can be rebuilt linearly from the map; PCA gives 1"},
          global_score};
}

}  // namespace flatland::quality
