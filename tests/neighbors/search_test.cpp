#include "neighbors/search.hpp"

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

}  // namespace flatland
