#include "quality/studies/twins.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>
#include <numbers>

#include "comm/rows.hpp"
#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "neighbors/space.hpp"

namespace flatland::quality {
namespace {

/// One far row would stretch every twin into a line. The rows are centred on their median.
Eigen::MatrixXd without_outliers(const Matrix<float>& sample) {
  constexpr double kFarthest = 10;
  using Rows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const Eigen::MatrixXd all =
      Eigen::Map<const Rows>(sample.data(), sample.rows(), sample.cols()).cast<double>();
  std::vector<double> lengths(all.rows());
  for (Index row = 0; row < all.rows(); ++row) lengths[row] = all.row(row).norm();
  const double limit = kFarthest * quantile(lengths, 0.98);
  std::vector<Index> kept;
  for (Index row = 0; row < all.rows(); ++row) {
    if (lengths[row] <= limit || limit == 0) kept.push_back(row);
  }
  return all(kept, Eigen::seqN(0, all.cols()));
}

std::vector<double> principal_deviations(const Matrix<float>& sample) {
  Eigen::MatrixXd rows = without_outliers(sample);
  const auto count = static_cast<double>(rows.rows());
  const Eigen::RowVectorXd mean = rows.colwise().mean();
  rows.rowwise() -= mean;
  // Both Gram matrices have the same eigenvalues, so the smaller will do.
  if (rows.cols() < rows.rows()) rows.transposeInPlace();
  Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(rows.rows(), rows.rows());
  gram.selfadjointView<Eigen::Lower>().rankUpdate(rows, 1 / std::max(count - 1, 1.0));
  const Eigen::VectorXd variances =
      Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(gram, Eigen::EigenvaluesOnly).eigenvalues().reverse();

  constexpr double kNegligible = 1e-10;
  std::vector<double> deviations;
  for (const double variance : variances) {
    if (variance > kNegligible * variances[0]) deviations.push_back(std::sqrt(variance));
  }
  return deviations;
}

}  // namespace

Twins::Twins(const Context& context, Points points, const SpaceOptions& options)
    : random_(context.random("twins")) {
  const Space space = make_space(context, std::move(points), options);
  owners_ = space.owners;
  // The eigenproblem has at most 1,024 unknowns.
  const Index sampled = space.points.cols() <= 1024 ? 4096 : 1024;
  const Matrix<float> sample =
      share_rows<float>(context.comm, space.points, owners_[context.comm.rank()],
                        context.random("twin sample").sample(owners_.rows(), sampled));
  // Eigen's rounding follows the cache, so unlike nodes would disagree.
  context.comm.together([&] {
    if (context.comm.is_root()) deviations_ = principal_deviations(sample);
  });
  context.comm.broadcast(deviations_);
  if (deviations_.empty()) fail("nearly all rows are equal, so the data has no twin");
}

Matrix<float> Twins::draw(Index number, Range rows) const {
  Matrix<float> twin(rows.size(), std::ssize(deviations_));
  for_rows(twin.rows(), [&](Index row) {
    const Random random = random_.at(number).at(rows.begin + row);
    for (Index col = 0; col < twin.cols(); ++col) {
      const Random drawn = random.at(col);
      const double standard =
          number % 2 == 0 ? drawn.normal() : std::numbers::sqrt3 * (2 * drawn.uniform() - 1);
      twin(row, col) = static_cast<float>(deviations_[col] * standard);
    }
  });
  return twin;
}

Mapper Twins::mapper(const Comm& comm, Index number, Range rows, const EmbedOptions& options,
                     std::span<const MethodOptions> planned) const {
  // The twin is already in the space that the options asked for.
  const EmbedOptions euclidean{options, SpaceOptions(), options, options};
  MapInput input;
  input.points = draw(number, rows);
  return {comm.handle(), std::move(input), euclidean, planned};
}

}  // namespace flatland::quality
