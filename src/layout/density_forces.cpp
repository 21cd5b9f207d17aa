#include "layout/density_forces.hpp"

#include <cmath>

#include "comm/exact_sum.hpp"
#include "kernels/density.hpp"

namespace flatland {
namespace {

/// Added to the variance of the map's radii, so that a map of even density has a finite gradient.
constexpr double kVarianceShift = 0.1;

double mean_over_ranks(const Comm& comm, std::span<const double> values) {
  return exact_sum(comm, values) / static_cast<double>(comm.sum(Index{std::ssize(values)}));
}

double mean_product(const Comm& comm, std::span<const double> a, std::span<const double> b) {
  std::vector<double> products(a.size());
  std::ranges::transform(a, b, products.begin(), std::multiplies());
  return mean_over_ranks(comm, products);
}

void subtract_mean(const Comm& comm, std::span<double> values) {
  const double mean = mean_over_ranks(comm, values);
  for (double& value : values) value -= mean;
}

}  // namespace

DensityForces::DensityForces(const Comm& comm, std::shared_ptr<const EdgeTable> edges,
                             std::vector<double> log_radii, Settings settings)
    : edges_(std::move(edges)),
      targets_(std::move(log_radii)),
      settings_(settings),
      own_factors_(std::ssize(targets_), 2) {
  subtract_mean(comm, targets_);
  const double deviation = std::sqrt(mean_product(comm, targets_, targets_));
  for (double& target : targets_) target = deviation > 0 ? target / deviation : 0;
}

void DensityForces::prepare(const Epoch& epoch) {
  if (epoch.number < settings_.first_epoch) return;
  const Comm& comm = epoch.context.comm;
  Matrix<float> sums(epoch.own.rows(), 2, 0.0F);
  std::vector<double> log_radii(epoch.own.rows());
  const auto squared_radius = [&](Index row) {
    return double{sums(row, 1)} / sums(row, 0) + kLeastSquaredRadius;
  };
  for_windows(epoch.own.rows(), [&](Range rows) {
    sum_similarities(settings_.law, edges_->pairs(epoch.own, epoch.known, rows),
                     sums.view().slice(rows.begin, rows.size()));
    for (Index row = rows.begin; row < rows.end; ++row) log_radii[row] = std::log(squared_radius(row));
  });
  subtract_mean(comm, log_radii);
  const double variance = mean_product(comm, log_radii, log_radii) + kVarianceShift;
  const double covariance = mean_product(comm, log_radii, targets_);

  const double scale = -settings_.strength / (static_cast<double>(epoch.all_rows) * std::sqrt(variance));
  for_rows(epoch.own.rows(), [&](Index row) {
    // The loss's derivative by this row's log radius, which is log(sum of q s) - log(sum of q).
    const double slope = scale * (targets_[row] - covariance * log_radii[row] / variance);
    own_factors_(row, 0) = static_cast<float>(slope / (sums(row, 0) * squared_radius(row)));
    own_factors_(row, 1) = static_cast<float>(slope / sums(row, 0));
  });
  epoch.ghosts.share(own_factors_, known_factors_);
}

void DensityForces::add(const Epoch& epoch, Range rows, MatrixView<float> forces) {
  if (epoch.number < settings_.first_epoch) return;
  add_density_forces(settings_.law, edges_->pairs(epoch.own, epoch.known, rows),
                     {own_factors_.view().slice(rows.begin, rows.size()), known_factors_, settings_.clip},
                     forces);
}

}  // namespace flatland
