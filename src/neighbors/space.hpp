#pragma once

#include <memory>
#include <optional>

#include "comm/context.hpp"
#include "flatland/points.hpp"
#include "neighbors/conditioner.hpp"
#include "neighbors/pca.hpp"

namespace flatland {

void check_row_count(Index rows);

/// The columns that are left once the rows are reduced: as asked, or unasked where wide, sparse data, such as
/// counts of genes or words, would not fit in memory as it is. `density` is the share of values that are set.
Index working_columns(Index rows, Index cols, double density, const SpaceOptions& options);

/// The way from rows as they were given to rows for the distance kernels: checked, transformed for the
/// metric, centred, scaled, narrowed to float and reduced if asked.
class SpaceTransform {
 public:
  /// Collective. Refuses values that are not finite, by row and column.
  SpaceTransform(const Context& context, const Points& points, const SpaceOptions& options);

  /// The source keeps the points alive.
  RowSource rows(Points points) const;
  /// Collective. The same for points other than those that it learnt from.
  RowSource further_rows(const Comm& comm, Points points) const;

  const Metric& metric() const { return conditioner_->metric(); }

 private:
  std::shared_ptr<const Conditioner> conditioner_;
  std::optional<Projection> projection_;
};

struct Space {
  /// This rank's rows.
  Matrix<float> points;
  Partition owners;
  Metric metric;
};

/// Collective. All the transformed rows at once.
Space make_space(const Context& context, Points points, const SpaceOptions& options);

}  // namespace flatland
