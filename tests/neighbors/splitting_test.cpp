#include "neighbors/splitting.hpp"

#include <set>

#include "support/catch.hpp"
#include "support/data.hpp"

namespace flatland {
using namespace testing;

TEST_CASE("splitting puts the rows of a blob together, and keeps the first parts apart") {
  constexpr Index kBlobs = 4;
  const Index count = GENERATE(1, 3, 1200);
  const Partition halves = Partition::even(count, 2);
  const SplitOrder order = order_by_splitting(blobs(count, 6, kBlobs), halves, 50);
  CHECK(std::ssize(std::set(order.rows.begin(), order.rows.end())) == count);
  Index changes = 0;
  for (Index at = 0; at < count; ++at) {
    REQUIRE(halves.owner(order.rows[at]) == halves.owner(at));
    changes += at > 0 && order.rows[at] % kBlobs != order.rows[at - 1] % kBlobs ? 1 : 0;
  }
  CHECK(changes < 6 * kBlobs);
  CHECK(order.groups.rows() == count);
  for (Index group = 0; group < order.groups.parts(); ++group) CHECK(order.groups[group].size() <= 50);
}

}  // namespace flatland
