#pragma once

#include "kernels/forces.hpp"

namespace flatland::kernels {

// densMAP measures a point's radius in the map as the mean of s over its edges, weighted by UMAP's similarity
// q = 1 / (1 + a s^b). The law gives a and b, and the pairs are edges.

/// Adds to a row for each anchor the sums of q and of q s over its partners.
void sum_similarities(const PairLaw& law, const Pairs& pairs, MatrixView<float> sums);

struct DensityFactors {
  /// Two columns, u and v, for the rows of Pairs::anchors and Pairs::partners.
  MatrixView<const float> of_anchors;
  MatrixView<const float> of_partners;
  /// An edge adds at most this times its weight to a coordinate.
  float clip;
};

/// Adds minus the gradient of the sum, over both ends of each edge, of u q s - v q.
void add_density_forces(const PairLaw& law, const Pairs& pairs, const DensityFactors& factors,
                        MatrixView<float> forces);

}  // namespace flatland::kernels
