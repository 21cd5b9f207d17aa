#include <cmath>

#include "methods/maps.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/ranks.hpp"

// Awkward inputs that need options, doubles or a network. Each is drawn alone and on all ranks.
namespace flatland {
using namespace testing;
namespace {

void alone_and_on_ranks(const std::vector<std::string>& methods,
                        const std::function<void(const Comm&, EmbedOptions)>& test) {
  for (const Comm& comm : {Comm(MPI_COMM_SELF), Comm(MPI_COMM_WORLD)}) {
    for (const std::string& method : methods) {
      CAPTURE(method, comm.size());
      test(comm, quick(method));
    }
  }
}

}  // namespace

TEST_CASE("a large offset changes no bit of any map, and a constant column not its quality", "[ranks]") {
  const Matrix<float> points = blobs(300, 4, 3);
  Matrix<double> shifted(300, 4);
  Matrix<double> widened(300, 5, 3e9);
  for (Index at = 0; at < points.size(); ++at) {
    shifted.data()[at] = 1e6 + std::round(1024.0 * points.data()[at]) / 1024;
    widened(at / 4, at % 4) = points.data()[at];
  }
  Matrix<double> unshifted = shifted;
  for (double& value : unshifted.values()) value -= 1e6;
  alone_and_on_ranks(method_names(), [&](const Comm& comm, const EmbedOptions& options) {
    const Matrix<float> map = map_of(comm, unshifted, options);
    CHECK(map_of(comm, shifted, options) == map);
    CHECK(kept_neighbors(points, map_of(comm, widened, options)) ==
          Approx(kept_neighbors(points, map)).margin(0.05));
  });
}

TEST_CASE("every method refuses a zero row under cosine distance by its number", "[ranks]") {
  Matrix<float> points = noise(50, 3);
  std::ranges::fill(points.row(41), 0.0F);
  alone_and_on_ranks(method_names(), [&](const Comm& comm, EmbedOptions options) {
    options.metric = "cosine";
    CHECK_THROWS_WITH(map_of(comm, points, options), says("row 42 is all zeros"));
  });
}

TEST_CASE("isolated nodes neither spoil a network's map nor pile up", "[ranks]") {
  constexpr Index kLinked = 120;
  constexpr Index kNodes = 150;
  alone_and_on_ranks({"tsne", "umap", "largevis"}, [&](const Comm& comm, const EmbedOptions& options) {
    MapInput input;
    SparseRows<float>& cliques = input.network.emplace();
    cliques.cols = kNodes;
    const Range own = share_of(comm, kNodes);
    for (Index node = own.begin; node < own.end; ++node) {
      for (Index other = node % 6; node < kLinked && other < kLinked; other += 6) {
        if (other != node) cliques.columns.push_back(static_cast<Row>(other));
      }
      cliques.offsets.push_back(std::ssize(cliques.columns));
    }
    cliques.values.assign(cliques.columns.size(), 1);
    const Matrix<float> map = whole(comm, embed(comm.handle(), input, options).coordinates);
    REQUIRE(is_finite(map));
    CHECK(class_agreement(Matrix<float>(map.view().slice(0, kLinked)), 6, kLinked) > 0.95);
    CHECK(typical_gap(map, {kLinked, kNodes}, {kLinked, kNodes}) >
          0.1 * typical_gap(map, {0, kLinked}, {0, kLinked}));
  });
}

}  // namespace flatland
