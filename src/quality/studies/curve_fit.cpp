// A power law is an exponential in log x. For a given rate b the other two parameters follow from a straight
// line, so the search is over b alone and needs no starting point.
#include "quality/studies/curve_fit.hpp"

#include <Eigen/Core>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "quality/sampling.hpp"

namespace flatland::quality {
namespace {

/// y = height exp(-rate u) + level
struct Decay {
  double height = 0;
  double rate = 0;
  double level = 0;
  double squared_error = 0;
};

Decay best_at_rate(double rate, std::span<const double> u, std::span<const double> y) {
  std::vector<double> shape;
  for (const double value : u) shape.push_back(std::exp(-rate * value));
  const double mean_shape = mean_of(shape);
  const double mean_y = mean_of(y);
  double covariance = 0;
  double variance = 0;
  for (std::size_t at = 0; at < y.size(); ++at) {
    covariance += (shape[at] - mean_shape) * (y[at] - mean_y);
    variance += (shape[at] - mean_shape) * (shape[at] - mean_shape);
  }
  Decay decay{.height = variance > 0 ? covariance / variance : 0, .rate = rate};
  decay.level = mean_y - decay.height * mean_shape;
  for (std::size_t at = 0; at < y.size(); ++at) {
    decay.squared_error += std::pow(decay.height * shape[at] + decay.level - y[at], 2);
  }
  return decay;
}

/// For u between 0 and 1. Each pass searches a finer grid of asinh(rate) around the best so far.
Decay best_decay(std::span<const double> u, std::span<const double> y) {
  constexpr int kGridSteps = 30;
  Decay best = best_at_rate(0, u, y);
  double reach = 6;
  for (int pass = 0; pass < 6; ++pass, reach /= kGridSteps) {
    const double centre = std::asinh(best.rate);
    for (int step = -kGridSteps; step < kGridSteps; ++step) {
      const Decay tried = best_at_rate(std::sinh(centre + reach * (step + 0.5) / kGridSteps), u, y);
      if (tried.squared_error < best.squared_error) best = tried;
    }
  }
  return best;
}

/// Of height, rate and level, from the model's linearisation.
Eigen::Matrix3d covariance_of(const Decay& decay, std::span<const double> u) {
  Eigen::Matrix3d information = Eigen::Matrix3d::Zero();
  for (const double value : u) {
    const double shape = std::exp(-decay.rate * value);
    const Eigen::Vector3d gradient(shape, -decay.height * value * shape, 1);
    information += gradient * gradient.transpose();
  }
  return information.inverse() * decay.squared_error / static_cast<double>(u.size() - 3);
}

double abscissa(Curve curve, double x) {
  return curve == Curve::kPowerLaw ? std::log(x) : x;
}

}  // namespace

double CurveFit::operator()(double x) const {
  return parameters[0] * std::exp(-parameters[1] * abscissa(curve, x)) + parameters[2];
}

std::string_view CurveFit::complaint() const {
  constexpr double kLeastRSquared = 0.95;
  if (r_squared < kLeastRSquared) return "R^2 is below 0.95";
  const bool rate_is_known = 2 * standard_errors[1] < std::abs(parameters[1]);
  return rate_is_known ? "" : "b is within two standard errors of zero";
}

std::optional<CurveFit> fit_curve(Curve curve, std::span<const double> x, std::span<const double> y) {
  const std::set<double> distinct(x.begin(), x.end());
  if (distinct.size() < 4 || std::ranges::min(y) == std::ranges::max(y)) return std::nullopt;
  if (curve == Curve::kPowerLaw && *distinct.begin() <= 0) return std::nullopt;
  const double start = abscissa(curve, *distinct.begin());
  const double width = abscissa(curve, *distinct.rbegin()) - start;
  std::vector<double> u;
  for (const double value : x) u.push_back((abscissa(curve, value) - start) / width);

  const Decay decay = best_decay(u, y);
  const double growth = std::exp(decay.rate * start / width);
  Eigen::Matrix3d to_parameters;
  to_parameters << growth, decay.height * growth * start / width, 0, 0, 1 / width, 0, 0, 0, 1;
  const Eigen::Matrix3d covariance = to_parameters * covariance_of(decay, u) * to_parameters.transpose();

  CurveFit fit{.curve = curve, .parameters = {decay.height * growth, decay.rate / width, decay.level}};
  for (int at = 0; at < 3; ++at) fit.standard_errors[at] = std::sqrt(covariance(at, at));
  fit.r_squared =
      1 - decay.squared_error / (std::pow(deviation_of(y), 2) * static_cast<double>(y.size() - 1));
  return fit;
}

}  // namespace flatland::quality
