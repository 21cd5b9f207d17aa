#include "neighbors/space.hpp"

#include "core/fail.hpp"

namespace flatland {
namespace {

Partition checked_owners(const Comm& comm, const Points& points) {
  Partition owners = comm.partition(points.rows());
  if (comm.min(points.cols()) != comm.max(points.cols()))
    fail("the ranks' points differ in their number of columns");
  if (points.cols() == 0) fail("the points have no columns");
  check_row_count(owners.rows());
  return owners;
}

void check_space_options(const SpaceOptions& options) {
  const MetricKind& kind = find_metric(options.metric);
  if (options.pca < 0) fail<UsageError>("pca is {}, but cannot be negative", options.pca);
  if (options.pca > 0 && kind.kernel != kernels::Distance::kSquaredEuclidean) {
    fail<UsageError>("pca does not preserve {} distances: leave out one of the two", options.metric);
  }
}

RowSource conditioned_rows(const std::shared_ptr<const Conditioner>& conditioner, const Points& points) {
  const auto write = [conditioner, points](std::span<const Row> chosen, MatrixView<float> into) {
    conditioner->write(points, chosen, into);
  };
  const auto list = [conditioner, points](std::span<const Row> chosen, std::span<NonzeroList> into) {
    conditioner->list(points, chosen, into);
  };
  if (!points.is_sparse() || !conditioner->keeps_zeros()) return {points.rows(), points.cols(), write};
  return {points.rows(), points.cols(), write, list};
}

}  // namespace

void check_row_count(Index rows) {
  if (rows < 2) fail("at least 2 rows are needed, and there {}", rows == 1 ? "is 1" : "are none");
  if (rows > kMaxRows) fail("there are {} rows, and the limit is {}", rows, kMaxRows);
}

Index working_columns(Index rows, Index cols, double density, const SpaceOptions& options) {
  if (options.pca > 0) return std::min<Index>(options.pca, cols);
  constexpr Index kWide = 4096;
  constexpr double kManyValues = 0x1p27;
  constexpr Index kComponents = 50;
  const bool would_not_fit =
      cols > kWide && static_cast<double>(rows) * static_cast<double>(cols) > kManyValues && density < 0.25;
  return would_not_fit && find_metric(options.metric).kernel == kernels::Distance::kSquaredEuclidean
             ? kComponents
             : cols;
}

SpaceTransform::SpaceTransform(const Context& context, const Points& points, const SpaceOptions& options) {
  check_space_options(options);
  const Partition owners = checked_owners(context.comm, points);
  conditioner_ = std::make_shared<Conditioner>(context, points, owners, options);
  const Index components = working_columns(owners.rows(), points.cols(), conditioner_->density(), options);
  if (components == points.cols()) return;
  if (options.pca == 0) {
    context.observer().note(
        fmt::format("the {} sparse columns are reduced to {} principal components; pca sets another number",
                    points.cols(), components));
  }
  projection_.emplace(context, conditioned_rows(conditioner_, points), components, PcaEffort::kAccurate);
}

RowSource SpaceTransform::rows(Points points) const {
  std::shared_ptr<Matrix<float>> storage = points.unshared_floats();
  RowSource source = conditioned_rows(conditioner_, points);
  source.storage = std::move(storage);
  points = {};
  if (!projection_) return source;
  const auto reduced = std::make_shared<Matrix<float>>(projection_->apply(source));
  source = RowSource::of(*reduced);
  source.storage = reduced;
  return source;
}

RowSource SpaceTransform::further_rows(const Comm& comm, Points points) const {
  const Index first_row = comm.partition(points.rows())[comm.rank()].begin;
  column_ranges(comm, points, first_row);
  conditioner_->check_rows(comm, points, first_row);
  return rows(std::move(points));
}

Space make_space(const Context& context, Points points, const SpaceOptions& options) {
  const SpaceTransform transform(context, points, options);
  const RowSource source = transform.rows(std::move(points));
  return {source.read(Range{0, source.rows}), context.comm.partition(source.rows), transform.metric()};
}

}  // namespace flatland
