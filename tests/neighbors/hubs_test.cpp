#include "neighbors/hubs.hpp"

#include <algorithm>

#include "comm/rows.hpp"
#include "neighbors/search.hpp"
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
  constexpr Index kNeighbors = 10;
  const Matrix<float> rows = rows_with_hubs();
  const auto search = [&](const Comm& comm) {
    const Context context(comm, {});
    const Matrix<float> own = share_of(comm, rows);
    const Bucketed data = sort_into_buckets(context, RowSource::of(own), {});
    const Neighbors found =
        search_neighbors(context, data, {.k = kNeighbors, .recall = 0.97, .budgeted = true});
    return std::pair(whole(comm, data.space.points), whole(comm, found.indices));
  };
  const auto alone = search(Comm(MPI_COMM_SELF));
  const auto& [points, indices] = alone;
  Index hits = 0;
  for (Row query = 0; query < points.rows(); query += 800) {
    std::vector<std::pair<double, Row>> all;
    for (Row row = 0; row < points.rows(); ++row)
      all.emplace_back(squared_distance(points.row(query), points.row(row)), row);
    std::ranges::sort(all);
    for (Index at = 1; at <= kNeighbors; ++at) hits += std::ranges::count(indices.row(query), all[at].second);
  }
  CHECK(hits > 0.9 * 30 * kNeighbors);
  Index selves = 0;
  for (Row row = 0; row < indices.rows(); ++row) selves += std::ranges::count(indices.row(row), row);
  CHECK(selves == 0);
  on_each_rank_count([&](const Comm& comm) { CHECK(search(comm) == alone); });
}

}  // namespace flatland
