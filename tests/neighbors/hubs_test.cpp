#include "neighbors/hubs.hpp"

#include <algorithm>

#include "comm/rows.hpp"
#include "searched_rows.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/ranks.hpp"

namespace flatland {
using namespace testing;
namespace {

/// Noise in which every thousandth row is so short as to be nearer to all others than their like.
Matrix<float> rows_with_hubs() {
  Matrix<float> rows = noise(24'000, 140);
  for (Index row = 0; row < rows.rows(); row += 1000) {
    for (float& value : rows.row(row)) value *= 0.5F;
  }
  return rows;
}

}  // namespace

TEST_CASE("the central rows are those nearest to the mean") {
  const Context context(Comm(MPI_COMM_SELF), {});
  const Matrix<float> rows = noise(2000, 6);
  const Bucketed data = sort_into_buckets(context, RowSource::of(rows), {});
  Buffer<Row> expected = numbers_of({0, rows.rows()});
  std::ranges::sort(expected, {}, [&](Row row) {
    return squared_distance(data.space.points.row(row), data.centroids.overall_mean());
  });
  const std::vector<Row> central = central_rows(context.comm, data, 30);
  REQUIRE(central.size() >= 29);
  CHECK(std::ranges::equal(central, std::span(expected).first(central.size())));
}

TEST_CASE("a map's search finds the hubs that no centre leads to", "[ranks]") {
  const Matrix<float> rows = rows_with_hubs();
  const SearchGoal goal{.k = 10, .recall = 0.97, .budgeted = true};
  const auto alone = searched_rows(Comm(MPI_COMM_SELF), rows, goal);
  const auto& [points, indices] = alone;
  CHECK(plain_recall(points, indices, 800) > 0.9);
  Index selves = 0;
  for (Row row = 0; row < indices.rows(); ++row) selves += std::ranges::count(indices.row(row), row);
  CHECK(selves == 0);
  on_each_rank_count([&](const Comm& comm) { CHECK(searched_rows(comm, rows, goal) == alone); });
}

}  // namespace flatland
