#pragma once

#include <cmath>
#include <memory>
#include <span>
#include <string_view>

#include "flatland/neighbors.hpp"
#include "graph/symmetrize.hpp"
#include "layout/objective.hpp"
#include "methods/parameters.hpp"
#include "neighbors/space.hpp"

namespace flatland {

/// What a method makes its objective from, in the search's order. A method lets go of each part as soon as it
/// can, which frees it if no other map is to come. Any part may be absent.
struct Neighborhood {
  Partition owners;
  std::shared_ptr<const Space> space;
  std::shared_ptr<const Neighbors> neighbors;
  std::shared_ptr<const Graph> network;
  std::shared_ptr<const Matrix<std::int32_t>> classes;
};

struct Method {
  std::string_view name;
  /// As its authors spell it.
  std::string_view title;
  int most_dims;
  bool needs_points;
  void (*choose_parameters)(Parameters& parameters);
  /// These two take resolved options. A method without them is a projection.
  Index (*neighbors_needed)(const MethodOptions& options);
  Objective (*objective)(const Context& context, Neighborhood data, const MethodOptions& options);
};

std::span<const Method> all_methods();
const Method& find_method(std::string_view name);

/// For resolved options. A projection needs none.
Index neighbors_needed(const MethodOptions& options);

/// Collective. The symmetric graph of the user's network, scaled to a mean row sum of 1 for kMean and to a
/// greatest weight of 1 for kFuzzyUnion; or else of the weights that `weigh` gives the neighbours.
Graph symmetric_weights(const Context& context, Neighborhood data, Combine combine,
                        const std::function<Graph(const Neighbors&)>& weigh);

/// How the width of a LargeVis or TriMap map grows with its rows. Adam's step is bounded by its rate, so the
/// rate must grow alike: too low a rate leaves clusters split, and too high a one blurs them.
inline double map_growth(Index rows) {
  return std::pow(rows, 0.25);
}

/// t-SNE's and LargeVis's weights: Gaussian, over three times the perplexity in neighbours.
void take_perplexity(Parameters& parameters, double fallback);
Index perplexity_neighbors(const MethodOptions& options);
Graph perplexity_graph(const Context& context, Neighborhood data, const MethodOptions& options);

}  // namespace flatland
