#include "neighbors/refine.hpp"

#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/ranks.hpp"

namespace flatland {
using namespace testing;
namespace {

/// This rank's share of lists of two.
Nearest lists_of_two(Range own, const std::vector<Row>& ids, const std::vector<float>& values) {
  Nearest lists(own.size(), 2);
  std::copy_n(ids.begin() + 2 * own.begin, lists.ids.size(), lists.ids.data());
  std::copy_n(values.begin() + 2 * own.begin, lists.values.size(), lists.values.data());
  return lists;
}

}  // namespace

TEST_CASE("a row joins the lists that it betters, once", "[ranks]") {
  on_each_rank_count([](const Comm& comm) {
    const Partition owners = Partition::even(4, comm.size());
    const Range own = owners[comm.rank()];
    // Row 0 has missed row 1, and rows 1 and 2 disagree a little about their distance.
    Nearest lists = lists_of_two(own, {2, 3, 0, 2, 1, 0, 2, 0}, {9, 25, 1, 4.1F, 4, 9, 16, 25});
    add_reverse_edges(comm, owners, 2, lists);
    const Nearest expected = lists_of_two(own, {1, 2, 0, 2, 1, 0, 2, 0}, {1, 9, 1, 4.1F, 4, 9, 16, 25});
    CHECK(lists.ids == expected.ids);
    CHECK(lists.values == expected.values);
  });
}

TEST_CASE("true distances overrule estimates", "[ranks]") {
  on_each_rank_count([](const Comm& comm) {
    const Partition owners = Partition::even(4, comm.size());
    const Range own = owners[comm.rank()];
    Space space{Matrix<float>(own.size(), 1), owners, {}};
    for (Index row = own.begin; row < own.end; ++row)
      space.points(row - own.begin, 0) = static_cast<float>(row * row);
    const Nearest wrong = lists_of_two(own, {3, 1, 2, 0, 1, 3, 0, 2}, {1, 2, 1, 2, 1, 2, 1, 2});
    const Nearest nearest = nearest_by_true_distance(comm, space, wrong, 1);
    CHECK(std::ranges::equal(whole(comm, nearest.ids).values(), std::vector<Row>{1, 0, 1, 2}));
    CHECK(std::ranges::equal(whole(comm, nearest.values).values(), std::vector<float>{1, 1, 9, 25}));
  });
}

}  // namespace flatland
