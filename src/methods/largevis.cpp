// Tang, Liu, Zhang and Mei, "Visualizing Large-scale and High-dimensional Data", 2016.

#include <cmath>

#include "comm/exact_sum.hpp"
#include "layout/edge_attraction.hpp"
#include "layout/pool.hpp"
#include "methods/method.hpp"

namespace flatland {
namespace {

/// The squared distance within which the repulsion falls to zero. It stands in for the published clip.
constexpr float kLargeVisCore = 0.4F;
constexpr Index kLargeVisNegatives = 48;

void largevis_parameters(Parameters& parameters) {
  take_perplexity(parameters, 50);
  parameters.take(&MethodOptions::repulsion_strength, 7, {0, 1000});
  parameters.take(&MethodOptions::negative_sample_rate, 5, {0, 1000});
  // Few rows can afford more epochs, which average out the noise of the negatives.
  const double epochs = std::clamp(56'000 / std::sqrt(parameters.rows()), 250.0, 2000.0);
  parameters.take_schedule("spectral", static_cast<int>(epochs), map_growth(parameters.rows()) / 3);
}

/// Negatives are drawn by degree^0.75.
Buffer<float> popularity_of(const Comm& comm, std::span<const float> degrees, Index all_rows) {
  std::vector<double> powers(degrees.size());
  for_rows(std::ssize(degrees), [&](Index row) { powers[row] = std::pow(degrees[row], 0.75F); });
  const double mean = exact_sum(comm, powers) / static_cast<double>(all_rows);
  Buffer<float> popularity(degrees.size());
  std::ranges::transform(powers, popularity.begin(),
                         [&](double power) { return static_cast<float>(power / mean); });
  return popularity;
}

Objective largevis_objective(const Context& context, Neighborhood data, const MethodOptions& options) {
  using kernels::PairLaw;
  const Index rows = data.owners.rows();
  Graph graph = perplexity_graph(context, std::move(data), options);
  Buffer<float> negatives = row_sums(graph);
  Buffer<float> popularity = popularity_of(context.comm, negatives, rows);
  // Both ends of an edge and of a negative sample move, so the two forces double alike.
  const double gain = 2 * *options.repulsion_strength;
  for (float& count : negatives) count *= static_cast<float>(gain * *options.negative_sample_rate);
  const PairLaw repulsion{.kind = PairLaw::kLargeVisRepulsion, .core = kLargeVisCore};
  Objective objective;
  objective.add<EdgeAttraction>(std::move(graph), PairLaw{PairLaw::kCauchy}, constant(2),
                                heavy_epochs(*options.epochs));
  objective.add<PoolRepulsion>(repulsion, kLargeVisNegatives, std::move(negatives), std::move(popularity));
  objective.step = falling_adam(*options.learning_rate, *options.epochs);
  objective.start_radius = static_cast<float>(2.5 * map_growth(rows));
  return objective;
}

}  // namespace

Method largevis_method() {
  return {.name = "largevis",
          .title = "LargeVis",
          .most_dims = kernels::kMostDims,
          .needs_points = false,
          .choose_parameters = largevis_parameters,
          .neighbors_needed = perplexity_neighbors,
          .objective = largevis_objective};
}

}  // namespace flatland
