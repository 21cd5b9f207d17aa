#include "neighbors/probes.hpp"

#include <algorithm>

#include "support/catch.hpp"
#include "support/data.hpp"

namespace flatland {

TEST_CASE("a row between centres visits more buckets than one near a centre") {
  const Matrix<float> distances(Buffer<float>{1, 4, 8, 16, /**/ 9, 10, 10, 12, /**/ 0, 0, 0, 5}, 3, 4);
  CHECK(remoteness(distances.row(0), 1) == 1.5F * 0.75F * 0.75F);
  CHECK(remoteness(distances.row(1), 3) == 3.5F * 0.25F * 0.25F);

  Matrix<Row> centres(3, 4, 7);
  ProbeRule{.listed = 4, .least = 2, .most_remote = 0.5F}.trim(centres, distances);
  CHECK(centres ==
        Matrix<Row>(Buffer<Row>{7, 7, kNoBucket, kNoBucket, 7, 7, 7, 7, 7, 7, 7, kNoBucket}, 3, 4));
}

TEST_CASE("a rule visits as many buckets on average as it was made for") {
  const double mean = GENERATE(2.0, 2.5, 7.25, 12.0);
  Matrix<float> distances = testing::noise(100, 12);
  for (float& value : distances.values()) value *= value;
  for (Index row = 0; row < distances.rows(); ++row) std::ranges::sort(distances.row(row));
  Matrix<Row> centres(100, 12, 0);
  ProbeRule::with_mean(mean, 2, distances).trim(centres, distances);
  CHECK(std::ranges::count(centres.values(), 0) == Approx(100 * mean).margin(1));
}

}  // namespace flatland
