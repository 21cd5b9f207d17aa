#include <cmath>

#include "plain.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"

namespace flatland {

TEST_CASE("rough silhouettes lie close to the exact ones, and equal them for small classes") {
  const Index rows = GENERATE(500, 30'000);
  const Matrix<float> map = testing::blobs(rows, 2, 25);
  const auto silhouettes = [&](bool rough) {
    ScoreOptions options;
    options.measures = "silhouette";
    options.per_point = true;
    options.rough_silhouettes = rough;
    return *score(MPI_COMM_SELF, map.view(), testing::cyclic_labels(rows, 25), {}, options).point_silhouettes;
  };
  const Matrix<float> exact = silhouettes(false);
  const Matrix<float> rough = silhouettes(true);
  double mean_error = 0;
  for (Index row = 0; row < rows; ++row) mean_error += std::abs(rough(row, 0) - exact(row, 0)) / rows;
  CHECK((mean_error == 0) == (rows == 500));
  CHECK(mean_error < 0.02);
}

}  // namespace flatland
