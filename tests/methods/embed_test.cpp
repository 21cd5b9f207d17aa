#include <array>
#include <cmath>

#include "flatland/error.hpp"
#include "flatland/transform.hpp"
#include "methods/maps.hpp"
#include "methods/umap_curve.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/ranks.hpp"

namespace flatland {
using namespace testing;
namespace {

/// Cliques of 20 in a ring, where row i belongs to clique i % cliques.
SparseRows<float> ring_of_cliques(Range own, Index cliques) {
  SparseRows<float> network;
  for (Index row = own.begin; row < own.end; ++row) {
    for (Index other = row % cliques; other < 20 * cliques; other += cliques)
      network.columns.push_back(static_cast<Row>(other));
    if (row < cliques) network.columns.push_back(static_cast<Row>((row + 1) % cliques));
    network.offsets.push_back(std::ssize(network.columns));
  }
  network.values.assign(network.columns.size(), 3.0F);
  return network;
}

}  // namespace

TEST_CASE("every method gives the same bits on any ranks, threads and exchange", "[ranks]") {
  EmbedOptions options = quick(GENERATE(from_range(method_names())));
  options.epochs = 15;
  CAPTURE(options.method);
  // Enough rows for t-SNE's grid and for an approximate search.
  const Matrix<float> points = blobs(3000, 8, 6);
  const Matrix<float> alone = map_of(Comm(MPI_COMM_SELF), points, options);
  on_each_rank_count([&](const Comm& comm) {
    options.threads = 1 + comm.size() % 2;
    for (const char* exchange : {"allreduce", "halo"}) {
      options.exchange = exchange;
      REQUIRE(std::ranges::equal(std::as_bytes(std::as_const(alone).values()),
                                 std::as_bytes(map_of(comm, points, options).values())));
    }
  });
  ++options.seed;
  if (options.method != "pca") CHECK_FALSE(map_of(Comm(MPI_COMM_SELF), points, options) == alone);
}

TEST_CASE("every method parts blobs, from any start and in any dimension") {
  EmbedOptions options = quick(GENERATE(from_range(layout_methods())));
  const auto [init, dims] = GENERATE(
      table<std::string, int>({{"pca", 3}, {"spectral", 2}, {"random", 2}, {"pca", 1}, {"spectral", 9}}));
  options.init = init;
  if (init == "random" || dims == 1) options.epochs.reset();
  options.dims = options.method == "tsne" ? std::min(dims, 3) : dims;
  CAPTURE(options.method, init, dims);
  const Matrix<float> map = map_of(Comm(MPI_COMM_SELF), blobs(1300, 10, 4), options);
  CHECK(map.cols() == options.dims);
  CHECK(class_agreement(map, 4, 300) > 0.97);
}

TEST_CASE("UMAP's curve is umap-learn's") {
  CHECK(fit_umap_curve(0.1, 1).a == Approx(1.57694).epsilon(1e-4));
  CHECK(fit_umap_curve(0.1, 1).b == Approx(0.89506).epsilon(1e-4));
}

TEST_CASE("densMAP draws a wide cloud wider, which UMAP does not") {
  Matrix<float> points = noise(1000, 8);
  for (float& value : points.view().slice(500, 500).values()) value = 5 * value + 40;
  const auto width_ratio = [&](const char* method) {
    EmbedOptions options = quick(method);
    options.epochs = 400;
    const Matrix<float> map = map_of(Comm(MPI_COMM_SELF), points, options);
    return typical_gap(map, {500, 1000}, {500, 1000}) / typical_gap(map, {0, 500}, {0, 500});
  };
  CHECK(width_ratio("umap") == Approx(1).margin(0.2));
  CHECK(width_ratio("densmap") > 1.8);
}

TEST_CASE("TriMap's pulls have counterparts, so that a lopsided cloud does not swim off") {
  constexpr Index kRows = 2000;
  // A cone, whose rows find their neighbours towards the tip.
  Matrix<float> points = noise(kRows, 20);
  for (Index row = 0; row < kRows; ++row) {
    const float along = static_cast<float>(row) / kRows;
    for (float& value : points.row(row)) value *= 1 + 3 * along;
    points(row, 0) += 50 * along;
  }
  EmbedOptions options = quick("trimap");
  options.epochs.reset();
  const Matrix<float> map = map_of(Comm(MPI_COMM_SELF), points, options);
  std::array<double, 2> centre{};
  for (Index at = 0; at < map.size(); ++at) centre[at % 2] += map.data()[at] / double{kRows};
  CHECK(std::hypot(centre[0], centre[1]) < 0.5 * typical_gap(map, {0, kRows}, {0, kRows}));
}

TEST_CASE("labels part what the points do not, also when some are missing", "[ranks]") {
  const Comm comm(MPI_COMM_WORLD);
  const Range own = share_of(comm, 600);
  MapInput input;
  input.points = share_of(comm, noise(600, 5));
  input.labels.names = {"even", "odd"};
  for (Index row = own.begin; row < own.end; ++row)
    input.labels.codes.push_back(row < 570 ? row % 2 : Labels::kMissing);
  EmbedOptions options = quick("umap");
  CHECK(class_agreement(whole(comm, embed(comm.handle(), input, options).coordinates), 2, 570) < 0.6);
  options.target_weight = 0.5;
  CHECK(class_agreement(whole(comm, embed(comm.handle(), input, options).coordinates), 2, 570) > 0.9);
}

TEST_CASE("a network or a graph is drawn without points", "[ranks]") {
  const Comm comm(MPI_COMM_WORLD);
  const EmbedOptions options = quick(GENERATE("tsne", "umap", "largevis"));
  MapInput network;
  network.network = ring_of_cliques(share_of(comm, 200), 10);
  CHECK(class_agreement(whole(comm, embed(comm.handle(), network, options).coordinates), 10, 200) > 0.95);
  CHECK_THROWS_WITH(embed(comm.handle(), network, quick("trimap")), says("trimap needs points"));

  MapInput graph;
  graph.neighbors = find_neighbors(comm.handle(), share_of(comm, blobs(400, 6, 4)));
  CHECK(class_agreement(whole(comm, embed(comm.handle(), graph, options).coordinates), 4, 400) > 0.97);
  if (comm.is_root()) graph.neighbors->indices(1, 3) = 400;
  CHECK_THROWS_WITH(embed(comm.handle(), graph, options), says("row 2 of the graph links to index 400"));
}

TEST_CASE("options are filled in, lowered or refused by name") {
  MethodOptions options;
  options.method = "tsne";
  options.min_dist = 0.5;
  CHECK(resolve(options, 1000).perplexity == 30);
  CHECK(resolve(options, 31).perplexity == 10);
  CHECK_FALSE(resolve(options, 1000).min_dist);
  options.perplexity = -1;
  CHECK_THROWS_WITH(resolve(options, 1000), says("perplexity is -1"));
  options.method = "sne";
  CHECK_THROWS_AS(resolve(options, 1000), UsageError);
}

TEST_CASE("new points land with their class, whatever their batch and the ranks", "[ranks]") {
  const EmbedOptions options = quick(GENERATE(from_range(method_names())));
  const Matrix<float> all = blobs(1000, 8, 4);
  const Matrix<float> fresh(all.view().slice(0, 200));
  const Matrix<float> fitted(all.view().slice(200, 800));
  const Matrix<float> map = map_of(Comm(MPI_COMM_SELF), fitted, options);
  const Matrix<float> placed = transform(MPI_COMM_SELF, fitted.view(), map, fresh.view(), options);
  Matrix<float> joined(1000, 2);
  std::ranges::copy(map.values(), std::ranges::copy(placed.values(), joined.data()).out);
  CAPTURE(options.method);
  CHECK(class_agreement(joined, 4, 200) > class_agreement(map, 4, 800) - 0.03);
  const Comm comm(MPI_COMM_WORLD);
  const Matrix<float> few(fresh.view().slice(50, 9));
  CHECK(whole(comm, transform(comm.handle(), share_of(comm, fitted), share_of(comm, map), share_of(comm, few),
                              options)) == Matrix<float>(placed.view().slice(50, 9)));
  CHECK_THROWS_WITH(transform(MPI_COMM_SELF, fitted.view(), map, noise(3, 7), options), says("7 columns"));
}

}  // namespace flatland
