#include "neighbors/conditioner.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "comm/rows.hpp"
#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "kernels/conditioning.hpp"

namespace flatland {
namespace {

/// Stands for the list 0, 1, 2, ...
struct EveryColumn {
  std::size_t operator[](std::size_t at) const { return at; }
};

/// Folds the values in several chains at once. A value's column chooses its chain, so that the result has the
/// same bits whether or not the zeros are listed.
template <class Columns, class Step>
std::array<double, 8> fold_in_chains(const Columns& columns, std::span<const double> values, Step step) {
  std::array<double, 8> chains{};
  std::size_t at = 0;
  if constexpr (std::is_same_v<Columns, EveryColumn>) {
    for (; at + chains.size() <= values.size(); at += chains.size()) {
      for (std::size_t chain = 0; chain < chains.size(); ++chain) step(chains[chain], values[at + chain]);
    }
  }
  for (; at < values.size(); ++at) step(chains[columns[at] % chains.size()], values[at]);
  return chains;
}

template <class Columns>
bool normalise(const Columns& columns, std::span<double> values) {
  const double largest = std::ranges::max(fold_in_chains(
      columns, values, [](double& most, double value) { most = std::max(most, std::abs(value)); }));
  if (largest == 0) return false;
  // The squares themselves could overflow or vanish.
  const double scale = std::ldexp(1.0, -std::max(std::ilogb(largest), -1000));
  const auto squares = fold_in_chains(
      columns, values, [scale](double& sum, double value) { sum += (value * scale) * (value * scale); });
  const double factor = 1 / std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0));
  for (double& value : values) value = value * scale * factor;
  return true;
}

void centre(std::span<double> values) {
  // Taking off the first value makes a constant row exactly zero.
  const double first = values[0];
  for (double& value : values) value -= first;
  const double mean = std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  for (double& value : values) value -= mean;
}

bool has_direction(RowTransform transform) {
  return transform == RowTransform::kNormalise || transform == RowTransform::kCentreAndNormalise;
}

}  // namespace

Conditioner::Conditioner(const Context& context, const Points& points, const Partition& owners,
                         const SpaceOptions& options)
    : kind_(&find_metric(options.metric)), medians_(points.cols(), 0.0) {
  const Index first_row = owners[context.comm.rank()].begin;
  const ColumnRange range = column_ranges(context.comm, points, first_row);
  if (options.standardize) standard_ = column_scales(context.comm, points, range);
  double widest = 0;
  for (Index col = 0; col < points.cols(); ++col) {
    widest = std::max(
        widest, (range.high[col] - range.low[col]) * (options.standardize ? standard_.factors[col] : 1));
  }
  if (widest == 0) fail("all {} rows are equal, so there is nothing to draw", owners.rows());
  check_rows(context.comm, points, first_row);

  if (kind_->transform != RowTransform::kBinarise) {
    centre_on(sample_rows(context, points, owners), has_direction(kind_->transform) ? 1 : widest);
  }
  metric_ = kind_->scaled(scale_, points.cols());
  metric_.widest_gap = static_cast<float>(std::pow(widest * scale_, 2));
}

template <class Columns>
bool Conditioner::transform(const Columns& columns, std::span<double> values) const {
  // Only a direction depends on the means; leaving them in keeps sparse rows sparse.
  const double mean_share = has_direction(kind_->transform) ? 1 : 0;
  if (!standard_.factors.empty()) {
    for (std::size_t at = 0; at < values.size(); ++at) {
      values[at] = (values[at] - mean_share * standard_.means[columns[at]]) * standard_.factors[columns[at]];
    }
  }
  if (kind_->transform == RowTransform::kBinarise) {
    for (double& value : values) value = value != 0 ? 1 : 0;
  }
  if (kind_->transform == RowTransform::kCentreAndNormalise) centre(values);
  return !has_direction(kind_->transform) || normalise(columns, values);
}

bool Conditioner::transform_row(const Points& points, Index row, std::span<double> values) const {
  points.copy_row(row, values);
  return transform(EveryColumn(), values);
}

bool Conditioner::keeps_zeros() const {
  if (kind_->transform == RowTransform::kNormalise) return standard_.factors.empty();
  return kind_->transform != RowTransform::kCentreAndNormalise;
}

void Conditioner::check_rows(const Comm& comm, const Points& points, Index first_row) const {
  if (!has_direction(kind_->transform)) return;
  const bool skips_zeros = points.is_sparse() && keeps_zeros();
  PerThread<std::vector<Row>> columns;
  PerThread<std::vector<double>> values(std::vector<double>(points.cols()));
  PerThread<Index> first_flat(kMaxRows);
  for_rows(points.rows(), [&](Index row) {
    if (skips_zeros) points.copy_nonzeros(row, columns.local(), values.local());
    const bool is_flat = skips_zeros ? values.local().empty() : !transform_row(points, row, values.local());
    if (is_flat) first_flat.local() = std::min(first_flat.local(), first_row + row);
  });
  Index first = kMaxRows;
  first_flat.for_each([&](Index row) { first = std::min(first, row); });
  first = comm.min(first);
  if (first == kMaxRows) return;
  fail("row {} is {}, so it has no {} distance", first + 1,
       kind_->transform == RowTransform::kNormalise ? "all zeros" : "constant", kind_->name);
}

Matrix<double> Conditioner::sample_rows(const Context& context, const Points& points,
                                        const Partition& owners) const {
  constexpr Index kMostValues = Index{1} << 21;
  const Index count = std::clamp<Index>(kMostValues / points.cols(), 15, 127);
  const std::vector<Row> chosen = context.random("median").sample(owners.rows(), count);
  const Range own = owners[context.comm.rank()];
  Matrix<double> sample(std::ssize(chosen), points.cols(), 0.0);
  for (Index at = 0; at < sample.rows(); ++at) {
    if (own.contains(chosen[at])) transform_row(points, chosen[at] - own.begin, sample.row(at));
  }
  context.comm.merge_disjoint(sample.values());
  return sample;
}

void Conditioner::centre_on(const Matrix<double>& sample, double widest_range) {
  std::vector<double> column(sample.rows());
  std::vector<double> deviations;
  for (Index col = 0; col < sample.cols(); ++col) {
    for (Index row = 0; row < sample.rows(); ++row) column[row] = sample(row, col);
    medians_[col] = quantile(column, 0.5);
    if (medians_[col] != 0) filled_columns_.push_back(static_cast<Row>(col));
    for (const double value : column) {
      if (value != medians_[col]) deviations.push_back(std::abs(value - medians_[col]));
    }
  }
  density_ = static_cast<double>(deviations.size()) / static_cast<double>(sample.size());
  const double typical = deviations.empty() ? widest_range : quantile(std::move(deviations), 0.9);
  scale_ = std::ldexp(1.0, -std::max(std::ilogb(typical), -1000));
}

void Conditioner::write(const Points& points, std::span<const Row> chosen, MatrixView<float> into) const {
  const bool is_as_stored = kind_->transform == RowTransform::kNone && standard_.factors.empty();
  std::vector<double> values;
  points.visit([&](auto stored) {
    for (Index at = 0; at < into.rows(); ++at) {
      if constexpr (!std::is_pointer_v<decltype(stored)>) {
        if (is_as_stored) {
          kernels::condition_row(stored.row(chosen[at]), medians_.data(), scale_, into.row(at).data());
          continue;
        }
      }
      values.resize(points.cols());
      transform_row(points, chosen[at], values);
      kernels::condition_row(values, medians_.data(), scale_, into.row(at).data());
    }
  });
}

void Conditioner::list(const Points& points, std::span<const Row> chosen, std::span<NonzeroList> into) const {
  std::vector<Row> columns;
  std::vector<double> values;
  for (std::size_t at = 0; at < chosen.size(); ++at) {
    points.copy_nonzeros(chosen[at], columns, values);
    transform(columns, values);
    NonzeroList& list = into[at];
    list.columns.resize(columns.size() + filled_columns_.size());
    list.values.resize(list.columns.size());
    std::size_t count = 0;
    const auto append = [&](Row col, double value) {
      list.columns[count] = col;
      list.values[count] = kernels::conditioned(value, medians_[col], scale_);
      count += list.values[count] != 0 ? 1 : 0;
    };
    auto filled = filled_columns_.begin();
    for (std::size_t stored = 0; stored < columns.size(); ++stored) {
      for (; filled != filled_columns_.end() && *filled <= columns[stored]; ++filled) {
        if (*filled < columns[stored]) append(*filled, 0);
      }
      append(columns[stored], values[stored]);
    }
    for (; filled != filled_columns_.end(); ++filled) append(*filled, 0);
    list.columns.resize(count);
    list.values.resize(count);
  }
}

}  // namespace flatland
