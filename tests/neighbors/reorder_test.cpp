#include "neighbors/reorder.hpp"

#include <algorithm>

#include "comm/rows.hpp"
#include "neighbors/space.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"

namespace flatland {

TEST_CASE("rows that are put in order in their own memory equal those that are copied") {
  const Index rows = GENERATE(2, 255, 3000);
  const std::string_view cycles = GENERATE("none", "pairs", "one", "random");
  CAPTURE(rows, cycles);
  Buffer<Row> order = numbers_of({0, rows});
  if (cycles == "pairs") std::ranges::reverse(order);
  if (cycles == "one") std::ranges::rotate(order, order.begin() + 1);
  if (cycles == "random") order.assign_range(Random(1, "test").shuffled_sample(rows, rows));

  const Context context(Comm(MPI_COMM_SELF), {});
  const ThreadScope threads(3);
  const Matrix<float> original = testing::noise(rows, 5);
  const SpaceTransform space(context, original.view(), {.metric = "cosine"});
  Matrix<float> given = original;
  const float* memory = given.data();
  const Matrix<float> ordered = rows_in_order(context.comm, space.rows(std::move(given)), order);
  CHECK(ordered.data() == memory);
  CHECK(ordered == space.rows(original.view()).read(order));
}

TEST_CASE("points of which the caller keeps a copy are left as they are") {
  const Context context(Comm(MPI_COMM_SELF), {});
  const Points points = testing::noise(600, 3);
  std::vector<double> before(3);
  points.copy_row(1, before);
  const std::vector<Row> order = Random(1, "test").shuffled_sample(600, 600);
  rows_in_order(context.comm, SpaceTransform(context, points, {}).rows(points), order);
  std::vector<double> after(3);
  points.copy_row(1, after);
  CHECK(after == before);
}

}  // namespace flatland
