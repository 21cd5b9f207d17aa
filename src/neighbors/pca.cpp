#include "neighbors/pca.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <numeric>

#include "comm/rows.hpp"
#include "core/statistics.hpp"
#include "kernels/projection.hpp"

namespace flatland {
namespace {

struct PcaPlan {
  Index sample_rows;
  int iterations;
  /// Rows this many times longer than the median have no say.
  double outlier_length;
};

PcaPlan plan_for(PcaEffort effort) {
  return effort == PcaEffort::kRough ? PcaPlan{2048, 3, 10} : PcaPlan{262'144, 7, 1e4};
}

/// Calls visitor(place in `chosen` of the first row, some rows' non-zero values) on all threads.
template <class Visitor>
void for_nonzeros(const RowSource& source, std::span<const Row> chosen, Visitor visitor) {
  // Enough for many sparse rows to meet in each column while that is in the cache.
  constexpr Index kListedRows = 256;
  const Index block_rows = source.list ? kListedRows : std::max<Index>(source.rows_in_block(), 16);
  PerThread<std::vector<NonzeroList>> lists{std::vector<NonzeroList>(source.list ? block_rows : 0)};
  PerThread<Matrix<float>> values(Matrix<float>(source.list ? 0 : block_rows, source.cols, 0.0F));
  PerThread<Matrix<Row>> columns(Matrix<Row>(source.list ? 0 : block_rows, source.cols, 0));
  for_blocks(std::ssize(chosen), block_rows, [&](Range block) {
    const std::span<const Row> numbers = chosen.subspan(block.begin, block.size());
    std::vector<kernels::Nonzeros> rows(block.size());
    if (source.list) {
      source.list(numbers, lists.local());
      for (Index at = 0; at < block.size(); ++at)
        rows[at] = {lists.local()[at].columns, lists.local()[at].values.data()};
    } else {
      source.write(numbers, values.local().view().slice(0, block.size()));
      for (Index at = 0; at < block.size(); ++at)
        rows[at] = kernels::compact(values.local().row(at), columns.local().row(at).data());
    }
    visitor(block.begin, rows);
  });
}

using NonzeroRows = std::span<const kernels::Nonzeros>;

/// The rows that the components are fitted to.
struct Training {
  std::vector<Row> rows;
  double count = 0;
  /// Over all ranks. With the count, it bounds every sum that is taken.
  double squared_lengths = 0;
};

Training choose_training(const Context& context, const RowSource& source, const PcaPlan& plan) {
  const Partition owners = context.comm.partition(source.rows);
  const Range own = owners[context.comm.rank()];
  const std::vector<Row> sample = context.random("pca sample").sample(owners.rows(), plan.sample_rows);
  std::vector<Row> rows;
  for (const Row row : rows_within(sample, own)) rows.push_back(static_cast<Row>(row - own.begin));
  std::vector<double> squares(rows.size());
  for_nonzeros(source, rows, [&](Index at, NonzeroRows block) {
    for (const kernels::Nonzeros& row : block)
      squares[at++] = std::transform_reduce(row.values, row.values + row.columns.size(), row.values, 0.0);
  });

  const Buffer<double> all = context.comm.concatenate<double>(squares);
  std::vector<double> positive;
  std::ranges::copy_if(all, std::back_inserter(positive), [](double square) { return square > 0; });
  const double longest = positive.empty() ? 0 : quantile(positive, 0.9) * std::pow(plan.outlier_length, 2);
  Training training;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (squares[at] <= longest) training.rows.push_back(rows[at]);
  }
  for (const double square : all) {
    training.count += square <= longest ? 1 : 0;
    training.squared_lengths += square <= longest ? square : 0;
  }
  return training;
}

/// Padded with zeros to at least `width` columns, as the kernels need.
Matrix<float> kernel_basis(const Eigen::MatrixXd& basis, Index width) {
  Matrix<float> narrow(basis.rows(), round_up(width, kernels::kBasisColumns), 0.0F);
  for (Index row = 0; row < basis.rows(); ++row) {
    for (Index col = 0; col < basis.cols(); ++col) narrow(row, col) = static_cast<float>(basis(row, col));
  }
  return narrow;
}

struct Moments {
  Eigen::VectorXd mean;
  /// The covariance times the basis.
  Eigen::MatrixXd spread;
};

Moments moments_along(const Comm& comm, const RowSource& source, const Training& training,
                      const Eigen::MatrixXd& basis) {
  // A spare column of ones sums the rows themselves.
  const Index ones = basis.cols();
  const Matrix<float> narrow = kernel_basis(basis, ones + 1);
  const FixedPoint snap(2 * (training.squared_lengths + training.count));
  Matrix<double> sums(source.cols, narrow.cols(), 0.0);
  PerThread<Matrix<double>> partial(sums);
  for_nonzeros(source, training.rows, [&](Index /*first*/, NonzeroRows block) {
    Matrix<float> projected = kernels::project(block, narrow);
    for (Index at = 0; at < projected.rows(); ++at) projected(at, ones) = 1;
    kernels::add_outer_products(block, projected, snap, partial.local());
  });
  partial.for_each([&](const Matrix<double>& part) {
    std::ranges::transform(sums.values(), part.values(), sums.data(), std::plus());
  });
  comm.reduce(sums.values(), Reduction::kSum);

  const Eigen::MatrixXd means =
      Eigen::Map<Eigen::MatrixXd>(sums.data(), sums.cols(), sums.rows()).transpose();
  Moments moments{means.col(ones) / training.count, means.leftCols(ones) / training.count};
  moments.spread -= moments.mean * (moments.mean.transpose() * basis);
  return moments;
}

/// Eigen's blocking follows the cache, so ranks on unlike nodes could differ in the last bit.
Eigen::MatrixXd from_root(const Comm& comm, Eigen::MatrixXd matrix) {
  if (!comm.is_root()) matrix.setZero();
  comm.merge_disjoint(std::span(matrix.data(), matrix.size()));
  return matrix;
}

Eigen::MatrixXd orthonormal(const Comm& comm, const Eigen::MatrixXd& vectors) {
  const Eigen::HouseholderQR<Eigen::MatrixXd> factors(vectors);
  return from_root(comm, factors.householderQ() * Eigen::MatrixXd::Identity(vectors.rows(), vectors.cols()));
}

/// The directions of most variance within the basis, each with its largest entry positive.
Eigen::MatrixXd principal_axes(const Eigen::MatrixXd& basis, const Eigen::MatrixXd& spread,
                               Index components) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(Eigen::MatrixXd(basis.transpose() * spread));
  Eigen::MatrixXd axes = Eigen::MatrixXd::Zero(basis.rows(), components);
  const Index last = basis.cols() - 1;
  for (Index axis = 0; axis < std::min(components, basis.cols()); ++axis) {
    if (solver.eigenvalues()[last - axis] <= 1e-12 * solver.eigenvalues()[last]) break;
    axes.col(axis) = basis * solver.eigenvectors().col(last - axis);
    if (axes.col(axis).maxCoeff() < -axes.col(axis).minCoeff()) axes.col(axis) *= -1;
  }
  return axes;
}

}  // namespace

Projection::Projection(const Context& context, const RowSource& source, Index components, PcaEffort effort) {
  constexpr Index kSpareDirections = 10;
  const PcaPlan plan = plan_for(effort);
  const Training training = choose_training(context, source, plan);
  Index width = round_up(components + kSpareDirections, kernels::kBasisColumns) - 1;
  // With few columns, one pass over all of them is cheaper than iterating, and exact.
  const bool whole = source.cols <= width * plan.iterations;
  if (whole) width = source.cols;

  const Random random = context.random("pca start");
  Moments moments{{}, Eigen::MatrixXd(source.cols, width)};
  for (Index at = 0; at < moments.spread.size(); ++at) moments.spread(at) = random.at(at).uniform() - 0.5;
  Eigen::MatrixXd basis;
  for (int iteration = 0; iteration < (whole ? 1 : plan.iterations); ++iteration) {
    basis = orthonormal(context.comm, moments.spread);
    moments = moments_along(context.comm, source, training, basis);
  }
  const Eigen::MatrixXd axes = from_root(context.comm, principal_axes(basis, moments.spread, components));
  basis_ = kernel_basis(axes, components);
  for (Index axis = 0; axis < components; ++axis) {
    projected_mean_.push_back(static_cast<float>(axes.col(axis).dot(moments.mean)));
  }
}

Matrix<float> Projection::apply(const RowSource& source) const {
  Matrix<float> reduced(source.rows, components());
  for_nonzeros(source, numbers_of({0, source.rows}), [&](Index first, NonzeroRows block) {
    const Matrix<float> projected = kernels::project(block, basis_);
    for (Index at = 0; at < projected.rows(); ++at) {
      for (Index axis = 0; axis < reduced.cols(); ++axis)
        reduced(first + at, axis) = projected(at, axis) - projected_mean_[axis];
    }
  });
  return reduced;
}

Matrix<float> Projection::apply_dense(MatrixView<const float> points) const {
  Matrix<float> directions(components(), points.cols());
  for (Index axis = 0; axis < components(); ++axis) {
    for (Index col = 0; col < points.cols(); ++col) directions(axis, col) = basis_(col, axis);
  }
  Matrix<float> reduced(points.rows(), components());
  for_rows(points.rows(), [&](Index row) {
    kernels::project_dense(points.row(row), directions, reduced.row(row).data());
    std::ranges::transform(reduced.row(row), projected_mean_, reduced.row(row).begin(), std::minus());
  });
  return reduced;
}

Matrix<float> principal_components(const Context& context, MatrixView<const float> points, Index components,
                                   PcaEffort effort) {
  return Projection(context, RowSource::of(points), components, effort).apply_dense(points);
}

}  // namespace flatland
