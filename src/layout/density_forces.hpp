#pragma once

#include "layout/objective.hpp"

namespace flatland {

/// densMAP's term: it raises the correlation between the logarithms of the points' radii in the data and in
/// the map.
class DensityForces : public ForceTerm {
 public:
  struct Settings {
    /// UMAP's curve.
    kernels::PairLaw law;
    /// The most that an edge of weight 1 adds to a coordinate's force.
    float clip;
    /// The factor on the correlation.
    double strength;
    int first_epoch;
  };

  /// Collective. `edges` are another term's, and `log_radii` are those of this rank's rows in the data.
  DensityForces(const Comm& comm, std::shared_ptr<const EdgeTable> edges, std::vector<double> log_radii,
                Settings settings);

  void prepare(const Epoch& epoch) override;
  void add(const Epoch& epoch, Range rows, MatrixView<float> forces) override;

 private:
  std::shared_ptr<const EdgeTable> edges_;
  /// Mean 0, variance 1.
  std::vector<double> targets_;
  Settings settings_;
  Matrix<float> own_factors_;
  Matrix<float> known_factors_;
};

/// Keeps the logarithm of a squared radius finite.
inline constexpr double kLeastSquaredRadius = 1e-8;

}  // namespace flatland
