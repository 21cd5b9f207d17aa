// Narayan, Berger and Cho, "Assessing single-cell transcriptomic variability through density-preserving data
// visualization", 2021.

#include <cmath>

#include "comm/exact_sum.hpp"
#include "layout/density_forces.hpp"
#include "methods/umap.hpp"
#include "methods/umap_curve.hpp"

namespace flatland {
namespace {

/// The published 4, for each end of an edge.
constexpr float kDensityClip = 8;

void densmap_parameters(Parameters& parameters) {
  umap_parameters(parameters, 150);
  parameters.take(&MethodOptions::dens_lambda, 2, {0, 1000});
  parameters.take(&MethodOptions::dens_frac, 0.3, {0, 1});
}

/// The edges of UMAP's graph, in the same order, with their lengths in the data.
Graph edge_lengths(const Comm& comm, const Neighborhood& data, Index k) {
  const Neighbors& neighbors = *data.neighbors;
  Graph directed = graph_with_degrees(Buffer<Index>(neighbors.indices.rows(), k));
  for_rows(directed.rows(), [&](Index row) {
    std::copy_n(&neighbors.indices(row, 0), k, &directed.columns[row * k]);
    std::copy_n(&neighbors.distances(row, 0), k, &directed.values[row * k]);
  });
  return symmetrize(comm, data.owners, std::move(directed), Combine::kGreater);
}

std::vector<double> log_radii_in_data(const Graph& weights, const Graph& lengths,
                                      std::span<const float> degrees) {
  std::vector<double> radii(weights.rows());
  for_rows(weights.rows(), [&](Index row) {
    double sum = 0;
    for (Index at = weights.offsets[row]; at < weights.offsets[row + 1]; ++at) {
      sum += weights.values[at] * std::pow(lengths.values[at], 2);
    }
    radii[row] = std::log(sum / degrees[row] + kLeastSquaredRadius);
  });
  return radii;
}

Objective densmap_objective(const Context& context, Neighborhood data, const MethodOptions& options) {
  const Graph lengths = edge_lengths(context.comm, data, umap_neighbors(options));
  const Graph graph = fuzzy_graph(context, std::move(data), options);
  Objective objective = umap_objective(graph, options);
  const Buffer<float> degrees = row_sums(graph);
  // UMAP's forces are the total weight times those of its loss for one edge.
  const double total_weight = exact_sum(context.comm, std::vector<double>(degrees.begin(), degrees.end()));
  const UmapCurve curve = fit_umap_curve(*options.min_dist, *options.spread);
  const DensityForces::Settings settings{{.a = static_cast<float>(curve.a), .b = static_cast<float>(curve.b)},
                                         kDensityClip,
                                         *options.dens_lambda * total_weight,
                                         static_cast<int>(*options.epochs * (1 - *options.dens_frac))};
  objective.add<DensityForces>(context.comm, objective.terms[0]->edges(),
                               log_radii_in_data(graph, lengths, degrees), settings);
  return objective;
}

}  // namespace

Method densmap_method() {
  return {.name = "densmap",
          .title = "densMAP",
          .most_dims = kernels::kMostDims,
          .needs_points = true,
          .choose_parameters = densmap_parameters,
          .neighbors_needed = umap_neighbors,
          .objective = densmap_objective};
}

}  // namespace flatland
