// Wang, Huang, Rudin and Shaposhnik, "Understanding How Dimension Reduction Tools Work", 2021.

#include <array>
#include <cmath>

#include "layout/edge_attraction.hpp"
#include "layout/pool.hpp"
#include "methods/local_scales.hpp"

namespace flatland {
namespace {

void pacmap_parameters(Parameters& parameters) {
  parameters.take(&MethodOptions::neighbors, 10, {1, 1000});
  parameters.lower(&MethodOptions::neighbors,
                   static_cast<int>(std::max<Index>(1, parameters.most_neighbors() / 2)));
  parameters.take_schedule("pca", 450, 3);
}

Index pacmap_neighbors(const MethodOptions& options) {
  return *options.neighbors + LocalScales::kExtraNeighbors;
}

Graph near_pairs(const Context& context, const Neighborhood& data, Index count) {
  const LocalScales scales(context, data.owners, *data.neighbors);
  Graph graph = graph_with_degrees(Buffer<Index>(data.neighbors->indices.rows(), count));
  std::ranges::fill(graph.values, 1.0F);
  PerThread<std::vector<LocalScales::Scaled>> closest;
  for_rows(graph.rows(), [&](Index row) {
    scales.closest(*data.neighbors, row, count, closest.local());
    std::ranges::transform(closest.local(), &graph.columns[row * count], &LocalScales::Scaled::row);
  });
  return graph;
}

/// Each partner is the second nearest of six random landmarks.
Graph mid_near_pairs(const Context& context, const Space& space, Index count) {
  constexpr Index kDrawn = 6;
  const Landmarks landmarks(context, space);
  const Random random = context.random("mid-near pairs");
  const Index first_row = space.owners[context.comm.rank()].begin;
  Graph graph = graph_with_degrees(Buffer<Index>(space.points.rows(), count));
  std::ranges::fill(graph.values, 1.0F);
  for_rows(graph.rows() * count, [&](Index pair) {
    std::array<Row, kDrawn> drawn;
    const Random draws = random.at(first_row * count + pair);
    for (Index at = 0; at < kDrawn; ++at)
      drawn[at] = static_cast<Row>(draws.at(at).below(landmarks.points.rows()));
    std::array<float, kDrawn> distances;
    landmarks.measure(space, pair / count, drawn, distances);
    *std::ranges::min_element(distances) = std::numeric_limits<float>::infinity();
    graph.columns[pair] = landmarks.rows[drawn[std::ranges::min_element(distances) - distances.begin()]];
  });
  return graph;
}

/// The loss of a pair is (1 + s) / (scale + 1 + s), for a squared distance s.
void add_saturating_pull(Objective& objective, Graph pairs, float scale, const Strength& weight) {
  // Only one end of a stored pair moves, where the paper moves both.
  const float gain = 2 * (2 * scale) / ((scale + 1) * (scale + 1));
  objective.add<EdgeAttraction>(std::move(pairs),
                                kernels::PairLaw{kernels::PairLaw::kSquaredCauchy, 1 / (scale + 1)},
                                [=](int epoch) { return gain * weight(epoch); });
}

Objective pacmap_objective(const Context& context, Neighborhood data, const MethodOptions& options) {
  const Index near = *options.neighbors;
  const Index own_rows = data.space->points.rows();
  Graph mid_near = mid_near_pairs(context, *data.space, divide_up(near, 2));
  Graph directed = near_pairs(context, data, near);
  data.space.reset();
  data.neighbors.reset();

  // The paper's three phases take 100, 100 and 250 steps.
  const auto phase = [epochs = static_cast<float>(*options.epochs)](int epoch) {
    return 4.5F * static_cast<float>(epoch) / epochs;
  };
  const auto near_weight = [=](int epoch) { return phase(epoch) < 2 ? 2 + std::floor(phase(epoch)) : 1; };
  const auto mid_near_weight = [=](int epoch) {
    return phase(epoch) < 2 ? std::max(3.0F, std::lerp(1000.0F, 3.0F, phase(epoch))) : 0;
  };
  Objective objective;
  add_saturating_pull(objective, symmetrize(context.comm, data.owners, std::move(directed), Combine::kMean),
                      10, near_weight);
  add_saturating_pull(objective, std::move(mid_near), 10'000, mid_near_weight);
  // Twice as many far pairs as near ones, each of which moves both ends, with the force 2 / (2 + s)^2.
  const auto far_strength = static_cast<float>(2 * near) * 2 * 0.5F;
  objective.add<PoolRepulsion>(kernels::PairLaw{kernels::PairLaw::kSquaredCauchy, 0.5F}, 64,
                               Buffer<float>(own_rows, far_strength));
  objective.step = falling_adam(*options.learning_rate, *options.epochs);
  return objective;
}

}  // namespace

Method pacmap_method() {
  return {.name = "pacmap",
          .title = "PaCMAP",
          .most_dims = kernels::kMostDims,
          .needs_points = true,
          .choose_parameters = pacmap_parameters,
          .neighbors_needed = pacmap_neighbors,
          .objective = pacmap_objective};
}

}  // namespace flatland
