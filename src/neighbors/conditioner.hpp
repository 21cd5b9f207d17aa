#pragma once

#include "comm/context.hpp"
#include "flatland/points.hpp"
#include "neighbors/column_scales.hpp"
#include "neighbors/metric.hpp"
#include "neighbors/row_source.hpp"

namespace flatland {

/// Turns rows as they were given into floats for the distance kernels. It subtracts a median and scales by a
/// power of two while still in double precision, so that neither a large offset, a strange unit nor one far
/// row costs any precision.
class Conditioner {
 public:
  /// Collective. Learns from the points, and refuses those that no map can be made of.
  Conditioner(const Context& context, const Points& points, const Partition& owners,
              const SpaceOptions& options);

  /// Collective. Refuses further rows that the metric cannot place.
  void check_rows(const Comm& comm, const Points& points, Index first_row) const;

  void write(const Points& points, std::span<const Row> chosen, MatrixView<float> into) const;

  /// Whether a zero becomes the same value in every row, which is zero again unless its column is mostly
  /// filled.
  bool keeps_zeros() const;
  /// The values of write() that are not zero, from the stored values alone. Needs keeps_zeros().
  void list(const Points& points, std::span<const Row> chosen, std::span<NonzeroList> into) const;

  const Metric& metric() const { return metric_; }
  /// The share of values that are not zero once conditioned, in a sample.
  double density() const { return density_; }

 private:
  /// Applies what comes before the centring. Returns false for a row that has no direction. `columns` is
  /// indexed as the values are, which need not include the zeros if keeps_zeros().
  template <class Columns>
  bool transform(const Columns& columns, std::span<double> values) const;
  bool transform_row(const Points& points, Index row, std::span<double> values) const;
  Matrix<double> sample_rows(const Context& context, const Points& points, const Partition& owners) const;
  void centre_on(const Matrix<double>& sample, double widest_range);

  const MetricKind* kind_;
  ColumnScales standard_;
  std::vector<double> medians_;
  /// Those whose median is not zero.
  std::vector<Row> filled_columns_;
  double scale_ = 1;
  double density_ = 1;
  Metric metric_;
};

}  // namespace flatland
