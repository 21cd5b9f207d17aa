#pragma once

#include <array>
#include <span>

#include "core/fixed_point.hpp"
#include "flatland/matrix.hpp"

namespace flatland::kernels {

inline constexpr Index kMostGridDims = 3;

/// Where a regular grid lies. A point at `origin` sits on the second of the four nodes that its cubic
/// B-spline touches along each axis, and the first of those is value 0 of the array.
struct GridFrame {
  std::array<float, kMostGridDims> origin{};
  /// The first is 1.
  std::array<Index, kMostGridDims> strides{};
  float nodes_per_unit = 1;

  /// Along one axis, in nodes from the origin.
  float place(const float* point, int dim) const { return (point[dim] - origin[dim]) * nodes_per_unit; }
};

// Where the array holds only parts of the grid, `first_nodes` tells the place of each point's first node in
// it. Otherwise it is null.

/// Spreads a unit mass from each point over its nodes, with each share rounded by `snap`.
void deposit_masses(const GridFrame& frame, MatrixView<const float> points, const Index* first_nodes,
                    FixedPoint snap, double* masses);

/// Adds `factor` times the gradient, at each point, of the spline with the coefficients `field`.
void add_spline_gradients(const GridFrame& frame, const float* field, MatrixView<const float> points,
                          const Index* first_nodes, float factor, MatrixView<float> gradients);

/// A symmetric filter along one axis of a grid.
struct Stencil {
  /// The middle weight first.
  std::span<const float> taps;
  Index stride;
  /// Whether the result is added to what is there.
  bool adds;
};

/// Filters `count` values, a multiple of 32. It reads as far before and after them as the stencil reaches.
void apply_stencil(const Stencil& stencil, const float* values, Index count, float* filtered);

}  // namespace flatland::kernels
