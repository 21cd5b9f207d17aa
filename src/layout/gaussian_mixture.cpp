#include "layout/gaussian_mixture.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

namespace flatland {
namespace {

using std::numbers::pi;

/// The least-squares filter's gain at one frequency, with the spline's aliases taken into account.
double deconvolved_gain(double width, double frequency) {
  double matched = 0;
  double spline_power = 0;
  for (int alias = -1; alias <= 1; ++alias) {
    const double k = frequency + 2 * pi * alias;
    const double spline_twice = std::pow(std::sin(k / 2) / (k / 2), 8);
    matched += spline_twice * std::exp(-0.5 * width * width * k * k);
    spline_power += spline_twice;
  }
  return std::sqrt(2 * pi) * width * matched / (spline_power * spline_power);
}

}  // namespace

std::vector<Gaussian> student_as_gaussians(double dof, double reach) {
  // The kernel is the mean of exp(-s r^2 / dof) over s from a gamma distribution. The trapezoid rule in log s
  // converges so fast that steps of this size leave under 1% in the force.
  const double step = 1.04 / std::sqrt(std::max(dof, 1.0));
  const double least = 0.02 * dof / (1 + reach * reach);
  std::vector<Gaussian> mixture;
  // NOLINTNEXTLINE(bugprone-float-loop-counter): a geometric series, in which one term more does no harm.
  for (double s = dof + 3 * std::sqrt(dof) + 1; s > least; s *= std::exp(-step)) {
    const double weight = step * std::exp(dof * std::log(s) - s) / std::tgamma(dof);
    if (weight < 1e-12) break;
    mixture.push_back({weight, std::sqrt(dof / (2 * s))});
  }
  // The wider ones are all but flat, and their weights fall geometrically.
  mixture.back().weight /= 1 - std::exp(-dof * step);
  return mixture;
}

std::vector<Gaussian> merge_narrower(std::vector<Gaussian> mixture, double width, Index dims) {
  const auto wider = std::ranges::find_if(mixture, [&](const Gaussian& each) { return each.width >= width; });
  if (wider - mixture.begin() < 2) return mixture;
  double integral = 0;
  double variance = 0;
  for (const Gaussian& each : std::span(mixture.begin(), wider)) {
    integral += each.weight * std::pow(each.width, dims);
    variance += each.weight * std::pow(each.width, dims + 2);
  }
  const double merged_width = std::sqrt(variance / integral);
  mixture.front() = {integral / std::pow(merged_width, dims), merged_width};
  mixture.erase(mixture.begin() + 1, wider);
  return mixture;
}

std::vector<float> gaussian_taps(double width, Index radius) {
  std::vector<double> taps(radius + 1, 0.0);
  if (width > 1.5) {
    // Each of the two splines blurs like a Gaussian of variance 1/3.
    const double variance = width * width - 2.0 / 3;
    for (Index tap = 0; tap <= radius; ++tap) {
      taps[tap] = width / std::sqrt(variance) * std::exp(-0.5 * static_cast<double>(tap * tap) / variance);
    }
    return {taps.begin(), taps.end()};
  }
  constexpr int kFrequencies = 16;
  for (int at = 0; at < kFrequencies; ++at) {
    const double frequency = pi * (at + 0.5) / kFrequencies;
    const double gain = deconvolved_gain(width, frequency) / kFrequencies;
    for (Index tap = 0; tap <= radius; ++tap)
      taps[tap] += gain * std::cos(frequency * static_cast<double>(tap));
  }
  // The taps of a narrow Gaussian alternate in sign. The last one stands in for the rest, so that the sum
  // holds.
  double inner = taps[0];
  for (Index tap = 1; tap < radius; ++tap) inner += 2 * taps[tap];
  taps[radius] = (std::sqrt(2 * pi) * width - inner) / 2;
  return {taps.begin(), taps.end()};
}

}  // namespace flatland
