#include "comm/rows.hpp"
#include "neighbors/search.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/ranks.hpp"

namespace flatland {
using namespace testing;
namespace {

/// Small enough buckets and regions for a few thousand rows to fill several groups and regions.
CentrePlan fine_plan(int team_size) {
  return {.count = 900, .team_size = team_size, .region_size = 200};
}

}  // namespace

TEST_CASE("the nearest centre is nearly always found") {
  const Context context(Comm(MPI_COMM_SELF), {});
  const Matrix<float> rows = blobs(4000, 5, 7);
  const Centroids centroids = train_centroids(context, RowSource::of(rows), fine_plan(1));
  const Nearest found = centroids.nearest({rows, numbers_of({0, rows.rows()})}, 1);
  Index misses = 0;
  for (Index row = 0; row < rows.rows(); row += 10) {
    const double chosen = squared_distance(rows.row(row), centroids.own().row(found.ids(row, 0)));
    bool has_nearer = false;
    for (Index centre = 0; centre < centroids.count(); ++centre)
      has_nearer |= squared_distance(rows.row(row), centroids.own().row(centre)) < 0.95 * chosen;
    misses += has_nearer ? 1 : 0;
  }
  CHECK(misses < 8);
}

TEST_CASE("no bucket draws a crowd in many dimensions") {
  // Left alone, a centre near the middle of the cloud would be the nearest for most rows.
  const Context context(Comm(MPI_COMM_SELF), {});
  const Matrix<float> rows = testing::noise(8000, 200);
  const Bucketed data = sort_into_buckets(context, RowSource::of(rows), {});
  const Index largest = std::ranges::max(data.extents.values(), {}, &Range::size).size();
  CHECK(largest < 4 * rows.rows() / plan_centres(rows.rows(), rows.cols(), 1).count);
}

TEST_CASE("buckets and neighbours do not depend on how the centres are dealt", "[ranks]") {
  const Matrix<float> rows = blobs(4000, 5, 7);
  const Index kept = GENERATE(0, 20);
  const auto search = [&](const Comm& comm, int team_size) {
    const Context context(comm, {});
    CentrePlan plan = fine_plan(team_size);
    plan.kept = kept;
    const Matrix<float> own = share_of(comm, rows);
    const Bucketed data = sort_into_buckets(context, RowSource::of(own), {}, plan);
    const Neighbors neighbors = search_neighbors(context, data, {.k = 5, .recall = 0.97, .budgeted = false});
    return std::pair(whole(comm, data.order), whole(comm, neighbors.indices));
  };
  const auto alone = search(Comm(MPI_COMM_SELF), 1);
  on_each_rank_count([&](const Comm& comm) {
    for (int team_size = 1; team_size <= comm.size(); ++team_size) CHECK(search(comm, team_size) == alone);
  });
}

TEST_CASE("a rank holds no more centres as ranks and rows grow alike") {
  constexpr Index kRowsOfRank = 100'000;
  for (const Index ranks : {1, 16, 100, 8192}) {
    const CentrePlan plan = plan_centres(kRowsOfRank * ranks, 50, ranks);
    CHECK(plan.team_size <= ranks);
    CHECK(plan.count / plan.team_size <= kRowsOfRank / 6 + 1);
  }
}

}  // namespace flatland
