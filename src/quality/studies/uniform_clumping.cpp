// Let V(r, t) be the volume inside the cube of a ball whose centre lies at depth t. The volume that reaches
// the c-th neighbour, V(alpha, t), follows Beta(c, n - c), and the c - 1 nearer points are uniform in it. So
// a point counts (c - 1) V(r, t) / V(alpha, t) on average, which is integrated over that volume and the
// depth.
#include "quality/studies/uniform_clumping.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace flatland::quality {
namespace {

constexpr int kIntegrationSteps = 100;

/// The integral of cos^power from -pi/2 up to the angle with this sine.
double cosine_integral(int power, double sine) {
  const double cosine = std::sqrt(1 - sine * sine);
  double integral = power % 2 == 0 ? std::asin(sine) + std::numbers::pi / 2 : sine + 1;
  for (int step = 2 + power % 2; step <= power; step += 2) {
    integral = (std::pow(cosine, step - 1) * sine + (step - 1) * integral) / step;
  }
  return integral;
}

/// A ball cut by one plane.
class CutBall {
 public:
  explicit CutBall(int dims)
      : dims_(dims),
        unit_volume_(std::pow(std::numbers::pi, dims / 2.0) / std::tgamma(dims / 2.0 + 1)),
        whole_(cosine_integral(dims, 1)) {}

  double volume(double radius, double depth) const {
    return unit_volume_ * std::pow(radius, dims_) * cosine_integral(dims_, std::min(depth / radius, 1.0)) /
           whole_;
  }

  double uncut_radius(double wanted) const { return std::pow(wanted / unit_volume_, 1.0 / dims_); }

  double radius(double wanted, double depth) const {
    double low = uncut_radius(wanted);
    double high = uncut_radius(2 * wanted);
    for (int step = 0; step < 20; ++step) {
      const double middle = (low + high) / 2;
      (volume(middle, depth) < wanted ? low : high) = middle;
    }
    return (low + high) / 2;
  }

 private:
  int dims_;
  double unit_volume_;
  double whole_;
};

/// The mean of V(r, t) / V(alpha, t) over the depth t, for one V(alpha, t).
double mean_inner_share(int dims, double volume, double uncut_share) {
  const CutBall ball(dims);
  const double shrink = std::pow(uncut_share, 1.0 / dims);
  const auto share_deeper = [&](double depth) { return std::pow(1 - 2 * depth, dims); };
  const double rim = std::min(ball.uncut_radius(volume), 0.5);
  const double width = rim / kIntegrationSteps;
  double mean = share_deeper(rim) * uncut_share;
  for (int step = 0; step < kIntegrationSteps; ++step) {
    const double depth = (step + 0.5) * width;
    const double weight = share_deeper(step * width) - share_deeper((step + 1) * width);
    mean += weight * ball.volume(shrink * ball.radius(volume, depth), depth) / volume;
  }
  return mean;
}

}  // namespace

double uniform_clumping(Index rows, int dims, int clump_size) {
  const auto n = static_cast<double>(rows);
  const double c = clump_size;
  const double typical = c / n;
  const double reach = 8 * std::sqrt(c) / n;
  const double low = std::max(typical - reach, 0.0);
  const double high = std::min(typical + reach, 1.0);
  double sum = 0;
  double weights = 0;
  for (int step = 0; step < kIntegrationSteps; ++step) {
    const double volume = low + (high - low) * (step + 0.5) / kIntegrationSteps;
    const double weight = std::exp((c - 1) * std::log(volume / typical) +
                                   (n - c - 1) * (std::log1p(-volume) - std::log1p(-typical)));
    sum += weight * mean_inner_share(dims, volume, 2 / c);
    weights += weight;
  }
  return (c - 1) * sum / weights;
}

}  // namespace flatland::quality
