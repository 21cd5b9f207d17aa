#include "neighbors/column_scales.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/fail.hpp"
#include "core/fixed_point.hpp"
#include "core/parallel.hpp"
#include "core/stored_values.hpp"

namespace flatland {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Reduces over threads and ranks the `count` totals into which fold(stored, rows, totals) takes blocks of
/// rows.
template <class Fold>
std::vector<double> fold_blocks(const Comm& comm, const Points& points, Index count, Reduction reduction,
                                Fold fold) {
  const bool adds = reduction == Reduction::kSum;
  std::vector<double> totals(count, adds ? 0 : -kInfinity);
  PerThread<std::vector<double>> partial(totals);
  constexpr Index kRowsInBlock = 256;
  for_blocks(points.rows(), kRowsInBlock, [&](Range block) {
    points.visit([&](auto stored) { fold(stored, block, partial.local().data()); });
  });
  partial.for_each([&](const std::vector<double>& part) {
    for (Index at = 0; at < count; ++at)
      totals[at] = adds ? totals[at] + part[at] : std::max(totals[at], part[at]);
  });
  comm.reduce<double>(totals, reduction);
  return totals;
}

/// The sum over the stored values of term(column, value), for each column.
template <class Term>
std::vector<double> sum_stored(const Comm& comm, const Points& points, Term term) {
  return fold_blocks(
      comm, points, points.cols(), Reduction::kSum, [&](auto stored, Range rows, double* sums) {
        for_stored(stored, rows, [&](Index col, double value) { sums[col] += term(col, value); });
      });
}

/// How many zeros each column has that are not stored.
std::vector<double> unstored_zeros(const Comm& comm, const Points& points) {
  if (!comm.any(points.is_sparse())) return std::vector<double>(points.cols(), 0.0);
  const auto rows = static_cast<double>(comm.sum(points.rows()));
  std::vector<double> counts = sum_stored(comm, points, [](Index /*col*/, double /*value*/) { return 1; });
  for (double& count : counts) count = rows - count;
  return counts;
}

/// `most` holds each column's highest value, and then each one's lowest, negated. NaN counts as infinite.
void widen(Index col, Index cols, double value, double* most) {
  most[col] = std::max(most[col], std::isnan(value) ? kInfinity : value);
  most[cols + col] = std::max(most[cols + col], -value);
}

template <class T>
void widen(const SparseRows<T>* sparse, Range rows, double* most) {
  for_stored(sparse, rows, [&](Index col, double value) { widen(col, sparse->cols, value, most); });
}

/// In the stored type, of which a vector holds many more.
template <class T>
void widen(MatrixView<const T> dense, Range rows, double* most) {
  const Index cols = dense.cols();
  Buffer<T> extremes(2 * cols);
  T* high = extremes.data();
  T* low = high + cols;
  for (T* extreme : {high, low}) std::ranges::copy(dense.row(rows.begin), extreme);
  int has_nan = 0;
  for (Index row = rows.begin; row < rows.end; ++row) {
    const T* values = dense.row(row).data();
    for (Index col = 0; col < cols; ++col) {
      const T value = values[col];
      high[col] = std::max(high[col], value);
      low[col] = std::min(low[col], value);
      if constexpr (std::is_floating_point_v<T>) has_nan |= std::isnan(value) ? 1 : 0;
    }
  }
  for (Index at = 0; at < 2 * cols; ++at)
    widen(at % cols, cols, has_nan != 0 ? kInfinity : extremes[at], most);
}

void refuse_first_bad_value(const Points& points, Index first_row) {
  std::vector<double> values(points.cols());
  for (Index row = 0; row < points.rows(); ++row) {
    points.copy_row(row, values);
    const auto bad = std::ranges::find_if_not(values, [](double value) { return std::isfinite(value); });
    if (bad == values.end()) continue;
    fail("row {}, column {} of the points is {}", first_row + row + 1, bad - values.begin() + 1, *bad);
  }
}

}  // namespace

ColumnRange column_ranges(const Comm& comm, const Points& points, Index first_row) {
  const Index cols = points.cols();
  std::vector<double> most =
      fold_blocks(comm, points, 2 * cols, Reduction::kMax,
                  [](auto stored, Range rows, double* into) { widen(stored, rows, into); });
  const std::vector<double> zeros = unstored_zeros(comm, points);
  for (Index col = 0; col < cols; ++col) {
    if (zeros[col] > 0) widen(col, cols, 0, most.data());
  }
  if (std::isinf(std::ranges::max(most))) comm.together([&] { refuse_first_bad_value(points, first_row); });
  ColumnRange range{{most.begin() + cols, most.end()}, {most.begin(), most.begin() + cols}, zeros};
  for (double& low : range.low) low = -low;
  return range;
}

ColumnScales column_scales(const Comm& comm, const Points& points, const ColumnRange& range) {
  const Index cols = points.cols();
  const auto rows = static_cast<double>(comm.sum(points.rows()));
  // Sums are taken in units of each column's range, where one grid suits them all.
  std::vector<double> per_range(cols);
  for (Index col = 0; col < cols; ++col) {
    per_range[col] = range.high[col] > range.low[col] ? 1 / (range.high[col] - range.low[col]) : 0;
  }
  const FixedPoint snap(rows);
  const std::vector<double>& zeros = range.unstored_zeros;
  const auto sum_about = [&](const std::vector<double>& centre, bool squared) {
    const auto term = [&](Index col, double value) {
      const double gap = (value - centre[col]) * per_range[col];
      return snap(squared ? gap * gap : gap);
    };
    std::vector<double> sums = sum_stored(comm, points, term);
    for (Index col = 0; col < cols; ++col) {
      if (zeros[col] > 0) sums[col] += zeros[col] * term(col, 0);
    }
    return sums;
  };

  ColumnScales scales{sum_about(range.low, false), {}};
  for (Index col = 0; col < cols; ++col) {
    scales.means[col] = range.low[col] + scales.means[col] / rows * (range.high[col] - range.low[col]);
  }
  scales.factors = sum_about(scales.means, true);
  for (Index col = 0; col < cols; ++col) {
    if (scales.factors[col] > 0) scales.factors[col] = per_range[col] / std::sqrt(scales.factors[col] / rows);
  }
  return scales;
}

}  // namespace flatland
