#pragma once

#include <algorithm>

#include "neighbors/search.hpp"
#include "support/data.hpp"
#include "support/ranks.hpp"

namespace flatland::testing {

/// The rows in the order of their buckets, and their neighbours.
inline std::pair<Matrix<float>, Matrix<Row>> searched_rows(const Comm& comm, const Matrix<float>& rows,
                                                           const SearchGoal& goal) {
  const Context context(comm, {});
  const Matrix<float> own = share_of(comm, rows);
  const Bucketed data = sort_into_buckets(context, RowSource::of(own), {});
  return {whole(comm, data.space.points), whole(comm, search_neighbors(context, data, goal).indices)};
}

/// The share of their true neighbours that every `step`-th row lists.
inline double plain_recall(const Matrix<float>& points, const Matrix<Row>& indices, Row step) {
  const Index k = indices.cols();
  Index hits = 0;
  for (Row query = 0; query < points.rows(); query += step) {
    std::vector<std::pair<double, Row>> all;
    for (Row row = 0; row < points.rows(); ++row)
      all.emplace_back(squared_distance(points.row(query), points.row(row)), row);
    std::ranges::partial_sort(all, all.begin() + k + 1);
    for (Index at = 1; at <= k; ++at) hits += std::ranges::count(indices.row(query), all[at].second);
  }
  return static_cast<double>(hits) / static_cast<double>(k * divide_up(points.rows(), step));
}

}  // namespace flatland::testing
