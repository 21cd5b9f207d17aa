#include <cmath>

#include "plain.hpp"
#include "quality/studies/curve_fit.hpp"
#include "quality/studies/twin_test.hpp"
#include "quality/studies/uniform_clumping.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/ranks.hpp"

namespace flatland::quality {
using namespace testing;

namespace {

Matrix<float> uniform_cube(Index rows, Index dims, std::uint64_t seed) {
  Matrix<float> points(rows, dims);
  const Random random(seed, "test cube");
  for (Index at = 0; at < points.size(); ++at)
    points.data()[at] = static_cast<float>(random.at(at).uniform());
  return points;
}

TwinTest test_with_umap(const Comm& comm, const Matrix<float>& all) {
  EmbedOptions options;
  options.epochs = 100;
  const Context context(comm, options);
  const Matrix<float> points = share_of(comm, all);
  const Matrix<float> map = embed(comm.handle(), points.view(), options).coordinates;
  const std::vector<MethodOptions> methods{options};
  const std::vector<MatrixView<const float>> maps{map};
  return test_against_twins(context, Twins(context, points.view(), options), 3, options, methods, maps).at(0);
}

}  // namespace

TEST_CASE("the expected clumping of a cube agrees with simulation") {
  const int dims = GENERATE(1, 2, 3, 4, 5);
  const double simulated = score_alone("clumping", uniform_cube(20'000, dims, dims)).value.value();
  // From four dimensions up, the many balls that cross several faces add to the count.
  const double shortfall = dims <= 3 ? 0 : 0.06 * (dims - 3);
  CHECK(uniform_clumping(20'000, dims, 20) + shortfall == Approx(simulated).margin(0.04));
  CHECK(uniform_clumping(20'000, dims, 20) > 1.9);
}

TEST_CASE("among endless points the faces do not count") {
  CHECK(uniform_clumping(2'000'000'000, 2, 20) == Approx(1.9).margin(1e-3));
  CHECK(uniform_clumping(2'000'000'000, 1, 5) == Approx(1.6).margin(1e-3));
}

TEST_CASE("a curve is recovered from its own points") {
  const Curve curve = GENERATE(Curve::kExponential, Curve::kPowerLaw);
  const double rate = curve == Curve::kExponential ? GENERATE(0.05, -0.01) : 0.7;
  const std::vector<double> x{5, 10, 20, 30, 50, 80, 150};
  std::vector<double> y;
  for (const double at : x)
    y.push_back(3 * (curve == Curve::kPowerLaw ? std::pow(at, -rate) : std::exp(-rate * at)) + 2);
  const CurveFit fit = fit_curve(curve, x, y).value();
  CHECK(fit.parameters[0] == Approx(3));
  CHECK(fit.parameters[1] == Approx(rate));
  CHECK(fit.parameters[2] == Approx(2));
  CHECK(fit(20) == Approx(y[2]));
  CHECK(fit.complaint().empty());
}

TEST_CASE("a form that does not suit the points is named, and too few points have no fit") {
  const std::vector<double> x{1, 2, 3, 4, 5, 6};
  const std::vector<double> hump{1, 3, 5, 5, 3, 1};
  CHECK(fit_curve(Curve::kExponential, x, hump).value().complaint() == "R^2 is below 0.95");
  CHECK(!fit_curve(Curve::kExponential, std::span(x).first(3), std::span(hump).first(3)));
}

TEST_CASE("a twin has the data's principal variances, whatever one far row does") {
  // Variances 9 and 1, along the diagonals.
  Matrix<float> points = noise(4000, 2);
  for (Index row = 0; row < 4000; ++row) {
    const float along = 3 * points(row, 0);
    points(row, 0) = along + points(row, 1);
    points(row, 1) = along - points(row, 1);
  }
  points(5, 0) = 1e6;
  const Context context(Comm(MPI_COMM_SELF), {});
  const Twins twins(context, points.view(), {});
  const Index number = GENERATE(0, 1);
  const Matrix<float> twin = twins.draw(number, {0, 4000});
  std::array<double, 2> squares{};
  for (Index at = 0; at < twin.size(); ++at) squares[at % 2] += twin.data()[at] * twin.data()[at];
  CHECK(squares[0] / squares[1] == Approx(9).epsilon(0.12));
  CHECK(twins.draw(number + 2, {0, 4000}) != twin);
}

TEST_CASE("k-means finds the blobs on a map") {
  // Squares have no strays.
  Matrix<float> map = uniform_cube(900, 2, 1);
  for (Index row = 0; row < 900; ++row) map(row, row % 2) += static_cast<float>(40 * (row % 6));
  const Clustering found = clustering_of(Context(Comm(MPI_COMM_SELF), {}), map);
  CHECK(found.clusters == 6);
  CHECK(score_alone("silhouette", map, cyclic_labels(900, 6)).value == Approx(found.silhouette));
}

TEST_CASE("an oblong splits well in two, but not into many") {
  const Context context(Comm(MPI_COMM_SELF), {});
  Matrix<float> map = uniform_cube(900, 2, 1);
  for (Index row = 0; row < 900; ++row) map(row, 0) *= 2;
  const Clustering freely = clustering_of(context, map);
  const Clustering finely = clustering_of(context, map, 9);
  CHECK(freely.clusters == 2);
  CHECK(finely.clusters >= 9);
  CHECK(finely.silhouette < freely.silhouette - 0.05);
}

TEST_CASE("a halo of stray points is no cluster, but a small tight group is") {
  const Context context(Comm(MPI_COMM_SELF), {});
  const auto with_far_points = [&](float spread) {
    Matrix<float> map = noise(1000, 2);
    for (Index row = 0; row < 30; ++row) {
      map(row, 0) = 60 + spread * map(row, 0);
      map(row, 1) *= spread;
    }
    return clustering_of(context, map).silhouette;
  };
  CHECK(with_far_points(15) < 0.45);
  CHECK(with_far_points(0.3F) > 0.9);
}

TEST_CASE("the twin test tells blobs from single clouds") {
  const Comm comm(MPI_COMM_SELF);
  CHECK(test_with_umap(comm, blobs(500, 10, 4)).clustered());
  CHECK(!test_with_umap(comm, noise(500, 10)).clustered());
  CHECK(!test_with_umap(comm, uniform_cube(500, 3, 1)).clustered());
}

TEST_CASE("the twin test has the same bits on any number of ranks", "[ranks]") {
  const Matrix<float> points = blobs(200, 5, 3);
  const TwinTest alone = test_with_umap(Comm(MPI_COMM_SELF), points);
  on_each_rank_count([&](const Comm& comm) {
    const TwinTest test = test_with_umap(comm, points);
    CHECK(test.real.silhouette == alone.real.silhouette);
    CHECK(test.twin_silhouettes == alone.twin_silhouettes);
    CHECK(whole(comm, test.twin_map) == alone.twin_map);
  });
}

}  // namespace flatland::quality
