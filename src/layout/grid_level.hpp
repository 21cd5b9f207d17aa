#pragma once

#include <span>

#include "layout/grid_bricks.hpp"

namespace flatland {

/// Masses and their potential on a window of one regular grid, held in flat arrays. Zeros between the rows
/// and around the arrays let a filter along any axis run straight through them. A node's value has the same
/// bits in every window that holds all the masses which it depends on.
class GridLevel {
 public:
  /// Zeroes everything.
  void reset(Index dims, const GridBox& window);

  const GridBox& window() const { return window_; }
  const GridVector& strides() const { return strides_; }
  GridPatch<float> masses() { return patch_of(masses_); }
  GridPatch<float> potential() { return patch_of(potential_); }
  /// From the first node to the last, with the gaps between rows.
  std::span<float> all_masses() { return {first_node(masses_), first_node(masses_) + span_}; }

  /// Adds to the potential the masses, filtered with the same taps along each axis, times `weight`.
  void add_filtered_masses(std::span<const float> taps, float weight);

  /// Gives some nodes of the grid of twice the spacing the masses that a deposit would have put there.
  void restrict_to(GridLevel& coarser, const GridBox& nodes);
  /// Adds the potential of that grid, which the finer spline represents exactly.
  void prolong_from(GridLevel& coarser);

 private:
  float* first_node(Buffer<float>& values) const { return values.data() + margin_; }
  GridPatch<float> patch_of(Buffer<float>& values) const {
    return {first_node(values), corner_of(window_), strides_};
  }
  void filter(Buffer<float>& values, std::span<const float> taps, float weight, Buffer<float>& into,
              bool adds);
  /// The node of resampled_ that a node of the coarser grid lies on.
  float* under(GridVector coarse_node);

  Index dims_ = 0;
  GridBox window_{};
  GridVector strides_{};
  Index span_ = 0;
  Index margin_ = 0;
  Buffer<float> masses_;
  Buffer<float> potential_;
  Buffer<float> resampled_;
  std::array<Buffer<float>, kernels::kMostGridDims - 1> partly_filtered_;
};

}  // namespace flatland
