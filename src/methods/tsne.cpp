// van der Maaten and Hinton, "Visualizing Data using t-SNE", 2008.

#include "kernels/splines.hpp"
#include "layout/edge_attraction.hpp"
#include "layout/student_repulsion.hpp"
#include "methods/method.hpp"

namespace flatland {
namespace {

/// Up to here, all pairs cost less than a grid.
constexpr Index kMostExactRows = 1200;

void tsne_parameters(Parameters& parameters) {
  take_perplexity(parameters, 30);
  parameters.take(&MethodOptions::early_exaggeration, 12, {1, 1000});
  parameters.take(&MethodOptions::dof, 1, {0.1, 100});
  const double exaggeration = parameters.take(&MethodOptions::exaggeration, 1, {0.1, 1000});
  parameters.take_schedule("spectral", 400, static_cast<double>(parameters.rows()) / exaggeration);
}

Objective tsne_objective(const Context& context, Neighborhood data, const MethodOptions& options) {
  const Index rows = data.owners.rows();
  const int early_epochs = *options.epochs / 5;
  const auto exaggeration = [=](int epoch) {
    return static_cast<float>(epoch < early_epochs ? *options.early_exaggeration : *options.exaggeration);
  };
  Objective objective;
  const kernels::PairLaw attraction{kernels::PairLaw::kCauchy, static_cast<float>(1 / *options.dof)};
  // Once the exaggeration ends, a point needs its light edges to choose between clusters.
  objective.add<EdgeAttraction>(perplexity_graph(context, std::move(data), options), attraction, exaggeration,
                                early_epochs);
  objective.terms.push_back(rows <= kMostExactRows ? exact_student_repulsion(*options.dof)
                                                   : grid_student_repulsion(*options.dof, *options.epochs));

  // The forces are `rows` times those of the paper, and the rate falls as the exaggeration rises.
  const auto rate =
      static_cast<float>(*options.learning_rate * *options.exaggeration / static_cast<double>(rows));
  objective.step = [=](int epoch) {
    return kernels::Step{.rule = kernels::Step::kGains,
                         .rate = rate / exaggeration(epoch),
                         .momentum = epoch < early_epochs ? 0.8F : 0.85F,
                         .longest = 5};
  };
  return objective;
}

}  // namespace

Method tsne_method() {
  return {.name = "tsne",
          .title = "t-SNE",
          .most_dims = kernels::kMostGridDims,
          .needs_points = false,
          .choose_parameters = tsne_parameters,
          .neighbors_needed = perplexity_neighbors,
          .objective = tsne_objective};
}

}  // namespace flatland
