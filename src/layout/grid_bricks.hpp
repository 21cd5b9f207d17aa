#pragma once

#include <vector>

#include "layout/grid_box.hpp"

namespace flatland {

/// A grid, cut into a brick for each rank. Bricks may be empty.
class GridBricks {
 public:
  /// A coarser grid starts this many fine nodes earlier.
  static constexpr Index kCoarseLead = 2;
  /// The farthest that a filter reaches.
  static constexpr Index kRadius = 6;
  /// The potential must be right this far around a brick: for the splines of its points, and for the same
  /// rim of the finer grid.
  static constexpr Index kRim = 3;

  /// The cuts fall on multiples of `grain`.
  GridBricks(Index dims, const GridVector& nodes, int ranks, Index grain);

  /// The grid of twice the spacing. A node there has the owner of the node here that it lies on.
  GridBricks coarser() const;

  Index dims() const { return dims_; }
  GridBox grid() const;
  /// Whether a filter reaches from any node to any other.
  bool is_coarsest() const;

  GridBox brick(int rank) const;
  /// The nodes whose masses decide the potential on the brick and its rim.
  GridBox window(int rank) const;

  int owner(const GridVector& node) const;
  /// The ranks whose windows meet the box, ascending.
  std::vector<int> ranks_near(const GridBox& box) const;

 private:
  static constexpr Index kHalo = kRadius + kRim;

  Index count() const { return cuts_[0].parts() * cuts_[1].parts() * cuts_[2].parts(); }
  int rank_at(Index x, Index y, Index z) const;

  Index dims_;
  std::array<Partition, kernels::kMostGridDims> cuts_;
};

}  // namespace flatland
