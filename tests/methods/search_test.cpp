#include <cmath>
#include <numeric>
#include <set>

#include "flatland/embed.hpp"
#include "flatland/neighbors.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/ranks.hpp"

namespace flatland {
using namespace testing;
namespace {

double angular_distance(std::span<const float> a, std::span<const float> b, bool centred) {
  const auto mean = [&](auto row) {
    return centred ? std::reduce(row.begin(), row.end(), 0.0) / row.size() : 0;
  };
  const auto product = [&](auto x, auto y) {
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0) - mean(x) * mean(y) * x.size();
  };
  return 1 - product(a, b) / std::sqrt(product(a, a) * product(b, b));
}

double metric_distance(std::string_view metric, std::span<const float> a, std::span<const float> b) {
  using kernels::Distance;
  if (metric == "euclidean") return std::sqrt(squared_distance(a, b));
  if (metric == "manhattan") return plain_distance(Distance::kManhattan, a, b);
  if (metric == "hamming") return plain_distance(Distance::kMismatches, a, b) / a.size();
  if (metric == "jaccard") return plain_distance(Distance::kJaccard, a, b);
  return angular_distance(a, b, metric == "correlation");
}

Neighbors all_neighbors(const Comm& comm, const Matrix<float>& points, const NeighborOptions& options) {
  const Neighbors own = find_neighbors(comm.handle(), share_of(comm, points), options);
  return {whole(comm, own.indices), whole(comm, own.distances), own.recall};
}

/// Checks some rows' lists against brute force, and returns their recall.
double checked_recall(const Matrix<float>& points, const Neighbors& found, std::string_view metric) {
  const Index k = found.indices.cols();
  double hits = 0;
  double wanted = 0;
  for (Index row = 0; row < points.rows(); row += points.rows() / 100) {
    std::vector<double> gaps(points.rows());
    for (Index other = 0; other < points.rows(); ++other)
      gaps[other] = metric_distance(metric, points.row(row), points.row(other));
    gaps[row] = HUGE_VAL;
    const auto listed = found.indices.row(row);
    REQUIRE(std::ssize(std::set<Row>(listed.begin(), listed.end())) == k);
    REQUIRE(std::ranges::is_sorted(found.distances.row(row)));
    for (Index at = 0; at < k; ++at)
      REQUIRE(found.distances(row, at) == Approx(gaps[listed[at]]).margin(1e-6));
    std::nth_element(gaps.begin(), gaps.begin() + k - 1, gaps.end());
    hits +=
        std::ranges::count_if(found.distances.row(row), [&](float gap) { return gap <= gaps[k - 1] + 2e-6; });
    wanted += k;
  }
  return hits / wanted;
}

Matrix<float> points_for(std::string_view metric, Index rows) {
  const bool binary = metric == "hamming" || metric == "jaccard";
  Matrix<float> points = binary ? blobs(rows, 40, 30) : noise(rows, 6);
  if (binary)
    std::ranges::transform(points.values(), points.data(),
                           [](float value) { return value > 1 ? 1.0F : 0.0F; });
  return points;
}

/// Seven dimensions of noise, spread over many columns.
Matrix<float> wide_points() {
  const Matrix<float> latent = noise(6000, 7);
  const Matrix<float> axes = noise(400, 7);
  Matrix<float> points(latent.rows(), axes.rows());
  for (Index at = 0; at < points.size(); ++at) {
    const auto row = latent.row(at / axes.rows());
    points.data()[at] = std::inner_product(row.begin(), row.end(), &axes(at % axes.rows(), 0), 0.0F);
  }
  return points;
}

}  // namespace

TEST_CASE("the exact search equals brute force, and the default comes close, under every metric") {
  NeighborOptions options;
  options.metric = GENERATE("euclidean", "cosine", "correlation", "manhattan", "hamming", "jaccard");
  options.exact = GENERATE(true, false);
  CAPTURE(options.metric, options.exact);
  const Matrix<float> points = points_for(options.metric, 6000);
  const Neighbors found = all_neighbors(Comm(MPI_COMM_SELF), points, options);
  CHECK(checked_recall(points, found, options.metric) >= (options.exact ? 1 : 0.95));
  CHECK(*found.recall >= (options.exact ? 1 : 0.96));
}

TEST_CASE("noise in many dimensions still gets its recall") {
  const Matrix<float> points = noise(12'000, 40);
  CHECK(checked_recall(points, all_neighbors(Comm(MPI_COMM_SELF), points, {}), "euclidean") >= 0.95);
}

TEST_CASE("the graph is the same on any ranks and threads, ties included", "[ranks]") {
  NeighborOptions options;
  options.metric = GENERATE("euclidean", "hamming");
  options.exact = GENERATE(false, true);
  const Matrix<float> points = points_for(options.metric, 4000);
  const Neighbors alone = all_neighbors(Comm(MPI_COMM_SELF), points, options);
  on_each_rank_count([&](const Comm& comm) {
    options.threads = 1 + comm.size() % 2;
    const Neighbors found = all_neighbors(comm, points, options);
    CHECK(found.indices == alone.indices);
    CHECK(found.distances == alone.distances);
  });
}

TEST_CASE("wide rows, which also search both ways, keep their recall, distances and bits", "[ranks]") {
  const Matrix<float> points = wide_points();
  const Neighbors alone = all_neighbors(Comm(MPI_COMM_SELF), points, {});
  CHECK(checked_recall(points, alone, "euclidean") >= 0.95);
  on_each_rank_count([&](const Comm& comm) {
    NeighborOptions options;
    options.threads = 1 + comm.size() % 2;
    const Neighbors found = all_neighbors(comm, points, options);
    CHECK(found.indices == alone.indices);
    CHECK(found.distances == alone.distances);
  });
}

TEST_CASE("a map of wide rows, whose distances are estimates, is the same on any ranks", "[ranks]") {
  const Matrix<float> points = wide_points();
  EmbedOptions options;
  options.epochs = 5;
  const Matrix<float> alone = embed(MPI_COMM_SELF, points.view(), options).coordinates;
  on_each_rank_count([&](const Comm& comm) {
    CHECK(whole(comm, embed(comm.handle(), share_of(comm, points), options).coordinates) == alone);
  });
}

TEST_CASE("buckets smaller than k, and far rows, still give every row k neighbours", "[ranks]") {
  Matrix<float> points = noise(5000, 4);
  for (Index row = 0; row < 5000; row += 10) points(row, row % 4) += static_cast<float>(1000 + 97 * row);
  NeighborOptions options;
  options.neighbors = 250;
  const Neighbors found = all_neighbors(Comm(MPI_COMM_WORLD), points, options);
  CHECK(std::ranges::max(found.indices.values()) < 5000);
  CHECK(std::isfinite(std::ranges::max(found.distances.values())));
}

TEST_CASE("a large offset and a constant column change no neighbour") {
  const Matrix<float> points = noise(1500, 5);
  Matrix<double> shifted(1500, 6, 3e9);
  for (Index at = 0; at < points.size(); ++at) shifted(at / 5, at % 5) = 1e6 + points.data()[at];
  NeighborOptions options;
  options.exact = true;
  CHECK(find_neighbors(MPI_COMM_SELF, shifted.view(), options).indices ==
        find_neighbors(MPI_COMM_SELF, points.view(), options).indices);
}

TEST_CASE("ties are not broken by row order") {
  Matrix<float> points(2000, 1, 0.0F);
  points(0, 0) = 1;
  const Neighbors found = find_neighbors(MPI_COMM_SELF, points.view(), {});
  std::vector<Index> chosen(2000, 0);
  double row_gaps = 0;
  for (Index at = 0; at < found.indices.size(); ++at) {
    ++chosen[found.indices.data()[at]];
    row_gaps += static_cast<double>(std::abs(found.indices.data()[at] - at / 15));
  }
  CHECK(std::ranges::max(chosen) < 50);
  CHECK(row_gaps / found.indices.size() == Approx(2000 / 3.0).epsilon(0.05));
}

}  // namespace flatland
