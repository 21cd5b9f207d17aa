#include "neighbors/search.hpp"

#include "comm/rows.hpp"
#include "neighbors/searcher.hpp"
#include "searched_rows.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/ranks.hpp"

namespace flatland {
using namespace testing;

TEST_CASE("a small map's search goes past its aim, on any number of ranks", "[ranks]") {
  const Matrix<float> rows = noise(9000, 8);
  SearchGoal goal = search_goal({}, 14, true);
  const bool is_small = GENERATE(true, false);
  if (!is_small) goal.free_comparisons = 0;
  const auto alone = searched_rows(Comm(MPI_COMM_SELF), rows, goal);
  const double recall = plain_recall(alone.first, alone.second, 40);
  CHECK(recall > 0.85);
  CHECK((recall > 0.98) == is_small);
  on_each_rank_count([&](const Comm& comm) { CHECK(searched_rows(comm, rows, goal) == alone); });
}

TEST_CASE("rows and queries that ranks hand over get the results of a single rank", "[ranks]") {
  const Matrix<float> rows = blobs(100'000, 4, 8);
  const bool gives_centres = GENERATE(false, true);
  const auto search = [&](const Comm& comm) {
    Context context(comm, {});
    context.evens_out = comm.size() > 1;
    // The first rank starts with all the rows and queries, so the others finish at once.
    const auto own = rows.view().slice(0, comm.is_root() ? rows.rows() : 0);
    const Bucketed data = sort_into_buckets(context, RowSource::of(own), {});
    const Matrix<float> sorted = whole(comm, data.space.points);
    const Buffer<Row> ids = numbers_of({0, comm.is_root() ? 40'000 : 0});
    const Queries queries{sorted.view().slice(0, std::ssize(ids)), ids, true};
    const Nearest centres = data.centroids.nearest(queries, 3);
    const Nearest found =
        Searcher(context, data).search(queries, 5, {3, 3}, gives_centres ? &centres : nullptr);
    return std::tuple(whole(comm, data.order), whole(comm, found.ids), whole(comm, found.values));
  };
  const auto alone = search(Comm(MPI_COMM_SELF));
  on_each_rank_count([&](const Comm& comm) { CHECK(search(comm) == alone); });
}

}  // namespace flatland
