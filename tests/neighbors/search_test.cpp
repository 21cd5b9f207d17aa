#include "neighbors/search.hpp"

#include <algorithm>

#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/ranks.hpp"

namespace flatland {
using namespace testing;
namespace {

constexpr Index kSought = 14;

/// The rows in the order of their buckets, and their neighbours.
std::pair<Matrix<float>, Matrix<Row>> searched(const Comm& comm, const Matrix<float>& rows,
                                               const SearchGoal& goal) {
  const Context context(comm, {});
  const Matrix<float> own = share_of(comm, rows);
  const Bucketed data = sort_into_buckets(context, RowSource::of(own), {});
  return {whole(comm, data.space.points), whole(comm, search_neighbors(context, data, goal).indices)};
}

double plain_recall(const Matrix<float>& points, const Matrix<Row>& indices) {
  Index hits = 0;
  Index wanted = 0;
  for (Row query = 0; query < points.rows(); query += 40, wanted += kSought) {
    std::vector<std::pair<double, Row>> all;
    for (Row row = 0; row < points.rows(); ++row)
      all.emplace_back(squared_distance(points.row(query), points.row(row)), row);
    std::ranges::partial_sort(all, all.begin() + kSought + 1);
    for (Index at = 1; at <= kSought; ++at) hits += std::ranges::count(indices.row(query), all[at].second);
  }
  return static_cast<double>(hits) / static_cast<double>(wanted);
}

}  // namespace

TEST_CASE("a small map's search goes past its aim, on any number of ranks", "[ranks]") {
  const Matrix<float> rows = noise(9000, 8);
  SearchGoal goal = search_goal({}, kSought, true);
  const bool is_small = GENERATE(true, false);
  if (!is_small) goal.free_comparisons = 0;
  const auto alone = searched(Comm(MPI_COMM_SELF), rows, goal);
  const double recall = plain_recall(alone.first, alone.second);
  CHECK(recall > 0.85);
  CHECK((recall > 0.98) == is_small);
  on_each_rank_count([&](const Comm& comm) { CHECK(searched(comm, rows, goal) == alone); });
}

}  // namespace flatland
