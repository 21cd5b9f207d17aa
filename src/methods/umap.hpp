#pragma once

#include "methods/method.hpp"

namespace flatland {

// The parts of UMAP that densMAP builds on.

void umap_parameters(Parameters& parameters, int extra_epochs);
Index umap_neighbors(const MethodOptions& options);
Graph fuzzy_graph(const Context& context, Neighborhood data, const MethodOptions& options);
Objective umap_objective(Graph graph, const MethodOptions& options);

}  // namespace flatland
