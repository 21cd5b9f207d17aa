#include "neighbors/splitting.hpp"

#include <set>

#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/ranks.hpp"

namespace flatland {
using namespace testing;

TEST_CASE("splitting puts the rows of a blob together, in the same order on any ranks", "[ranks]") {
  constexpr Index kBlobs = 4;
  const Index count = GENERATE(1, 3, 1200);
  const Matrix<float> rows = blobs(count, 6, kBlobs);
  const SplitOrder alone = order_by_splitting(Comm(MPI_COMM_SELF), rows, 50);
  CHECK(std::ssize(std::set(alone.rows.begin(), alone.rows.end())) == count);
  CHECK(alone.groups.rows() == count);
  Index changes = 0;
  for (Index at = 1; at < count; ++at)
    changes += alone.rows[at] % kBlobs != alone.rows[at - 1] % kBlobs ? 1 : 0;
  CHECK(changes < 3 * kBlobs);

  on_each_rank_count([&](const Comm& comm) {
    const SplitOrder shared = order_by_splitting(comm, rows, 50);
    CHECK(shared.rows == alone.rows);
    REQUIRE(shared.groups.parts() == alone.groups.parts());
    for (Index group = 0; group < alone.groups.parts(); ++group) {
      CHECK(shared.groups[group].end == alone.groups[group].end);
      CHECK(shared.groups[group].size() <= 50);
    }
  });
}

}  // namespace flatland
