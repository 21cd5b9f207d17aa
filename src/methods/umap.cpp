// McInnes, Healy and Melville, "UMAP: Uniform Manifold Approximation and Projection", 2018.

#include "methods/umap.hpp"

#include "core/fail.hpp"
#include "graph/supervision.hpp"
#include "graph/weights.hpp"
#include "layout/edge_attraction.hpp"
#include "layout/pool.hpp"
#include "methods/umap_curve.hpp"

namespace flatland {
namespace {

constexpr Index kUmapNegatives = 20;
/// The squared distance, in spreads, within which the repulsion falls to zero. It stands in for the published
/// clip.
constexpr double kUmapCore = 0.05;

}  // namespace

Graph fuzzy_graph(const Context& context, Neighborhood data, const MethodOptions& options) {
  if (options.target_weight && !data.classes)
    fail<UsageError>("target-weight needs labels, and there are none");
  const Partition owners = data.owners;
  const auto classes = data.classes;
  Graph graph = symmetric_weights(
      context, std::move(data), Combine::kFuzzyUnion,
      [&](const Neighbors& neighbors) { return fuzzy_weights(neighbors, umap_neighbors(options)); });
  if (!options.target_weight) return graph;
  return weaken_across_classes(context.comm, owners, std::move(graph), classes->values(),
                               *options.target_weight);
}

void umap_parameters(Parameters& parameters, int extra_epochs) {
  parameters.take(&MethodOptions::neighbors, 15, {2, kMostNeighbors});
  parameters.lower(&MethodOptions::neighbors, static_cast<int>(parameters.most_neighbors() + 1));
  const double spread = parameters.take(&MethodOptions::spread, 1, {0.01, 100});
  parameters.take(&MethodOptions::min_dist, std::min(0.1, spread), {0, spread});
  parameters.take(&MethodOptions::repulsion_strength, 1, {0, 1000});
  parameters.take(&MethodOptions::negative_sample_rate, 5, {0, 1000});
  if (parameters.given().target_weight) parameters.take(&MethodOptions::target_weight, 0, {0, 1});
  parameters.take_schedule("spectral", (parameters.rows() <= 10'000 ? 500 : 200) + extra_epochs, 2 * spread);
}

Index umap_neighbors(const MethodOptions& options) {
  return *options.neighbors - 1;
}

Objective umap_objective(Graph graph, const MethodOptions& options) {
  using kernels::PairLaw;
  const UmapCurve curve = fit_umap_curve(*options.min_dist, *options.spread);
  const auto a = static_cast<float>(curve.a);
  const auto b = static_cast<float>(curve.b);
  const double gain = 2 * curve.b * *options.repulsion_strength;
  Buffer<float> negatives = row_sums(graph);
  for (float& count : negatives) count *= static_cast<float>(gain * *options.negative_sample_rate);
  const auto core = static_cast<float>(kUmapCore * *options.spread * *options.spread);

  Objective objective;
  // As published, sampling an edge moves both of its ends, and a negative sample only one.
  objective.add<EdgeAttraction>(std::move(graph), PairLaw{PairLaw::kUmapAttraction, a, b},
                                constant(2 * 2 * b), heavy_epochs(*options.epochs));
  objective.add<PoolRepulsion>(PairLaw{PairLaw::kUmapRepulsion, a, b, core}, kUmapNegatives,
                               std::move(negatives));
  objective.step = falling_adam(*options.learning_rate, *options.epochs);
  objective.start_radius = static_cast<float>(8 * *options.spread);
  return objective;
}

Method umap_method() {
  const auto parameters = [](Parameters& chosen) { umap_parameters(chosen, 0); };
  const auto objective = [](const Context& context, Neighborhood data, const MethodOptions& options) {
    return umap_objective(fuzzy_graph(context, std::move(data), options), options);
  };
  return {.name = "umap",
          .title = "UMAP",
          .most_dims = kernels::kMostDims,
          .needs_points = false,
          .choose_parameters = parameters,
          .neighbors_needed = umap_neighbors,
          .objective = objective};
}

}  // namespace flatland
