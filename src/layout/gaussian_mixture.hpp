#pragma once

#include <vector>

#include "flatland/buffer.hpp"

namespace flatland {

/// weight * exp(-r^2 / (2 width^2))
struct Gaussian {
  double weight;
  double width;
};

/// Gaussians, narrowest first, whose sum is t-SNE's kernel (1 + r^2 / dof)^-dof up to the distance `reach`.
std::vector<Gaussian> student_as_gaussians(double dof, double reach);

/// Replaces the Gaussians below `width`, which come first, by one with the same integral and variance.
std::vector<Gaussian> merge_narrower(std::vector<Gaussian> mixture, double width, Index dims);

/// The filter on a grid that, between a cubic B-spline's deposit and its evaluation, gives a Gaussian of
/// height
/// 1. The width is in grid steps. Returns the middle tap and the `radius` taps to one side.
std::vector<float> gaussian_taps(double width, Index radius);

}  // namespace flatland
