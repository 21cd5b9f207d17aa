#include <algorithm>
#include <numeric>
#include <set>

#include "core/fail.hpp"
#include "core/fixed_point.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "flatland/points.hpp"
#include "support/catch.hpp"

namespace flatland {

TEST_CASE("a partition finds the owner past empty parts") {
  const Partition parts = Partition::of_sizes(std::vector<Index>{0, 2, 0, 0, 3});
  CHECK(parts.rows() == 5);
  CHECK(parts.owner(0) == 1);
  CHECK(parts.owner(1) == 1);
  CHECK(parts.owner(2) == 4);
  CHECK(Partition::even(Index{3} << 31, 3)[2].begin == Index{1} << 32);
}

TEST_CASE("normal numbers have mean 0 and variance 1") {
  const Random random(7, "test");
  constexpr int kCount = 100'000;
  double sum = 0;
  double squares = 0;
  for (int at = 0; at < kCount; ++at) {
    sum += random.at(at).normal();
    squares += std::pow(random.at(at).normal(), 2);
  }
  CHECK(std::abs(sum / kCount) < 0.01);
  CHECK(squares / kCount == Approx(1).margin(0.015));
}

TEST_CASE("a sample holds distinct rows") {
  for (const Index rows : {1, 10, 101, 5000}) {
    const std::vector<Row> sample = Random(1, "test").shuffled_sample(rows, 100);
    CHECK(std::ssize(std::set<Row>(sample.begin(), sample.end())) == std::min<Index>(rows, 100));
    CHECK(std::ranges::max(sample) < rows);
  }
}

TEST_CASE("the parts of a sample make up the whole") {
  for (const Index rows : {1, 10, 101, 5000}) {
    const Partition parts = Partition::even(rows, 7);
    std::vector<Row> joined;
    for (Index part = 0; part < parts.parts(); ++part)
      std::ranges::copy(Random(1, "test").sample(rows, 60, parts[part]), std::back_inserter(joined));
    CHECK(joined == Random(1, "test").sample(rows, 60));
  }
}

TEST_CASE("every block is worked on once, by any number of threads") {
  const ThreadScope threads(GENERATE(1, 2, 5));
  for (const Index count : {0, 1, 29, 1000}) {
    std::vector<int> visits(count, 0);
    for_blocks(count, 7, [&](Range block) {
      for (Index at = block.begin; at < block.end; ++at) ++visits[at];
    });
    CHECK(visits == std::vector<int>(count, 1));
  }
}

TEST_CASE("fixed-point sums do not depend on the order") {
  const FixedPoint snap(1e4);
  std::vector<double> terms(1000);
  for (Index at = 0; at < 1000; ++at) terms[at] = snap(Random(1, "test").at(at).normal());
  CHECK(std::accumulate(terms.begin(), terms.end(), 0.0) ==
        std::accumulate(terms.rbegin(), terms.rend(), 0.0));
  CHECK(snap(0.1) == Approx(0.1).margin(1e-11));
}

TEST_CASE("an exception in a thread reaches the caller") {
  const auto work = [](Index row) {
    if (row == 4000) fail("row {}", row);
  };
  CHECK_THROWS_WITH(for_rows(5000, work), "row 4000");
}

TEST_CASE("sparse points give dense rows") {
  const Points points(SparseRows<float>{3, {0, 1, 3}, {2, 0, 1}, {5, 6, 7}});
  std::vector<double> row(3, -1);
  points.copy_row(0, row);
  CHECK(row == std::vector<double>{0, 0, 5});
  CHECK(points.rows() == 2);
}

}  // namespace flatland
