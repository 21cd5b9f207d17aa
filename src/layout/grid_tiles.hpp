#pragma once

#include "comm/comm.hpp"
#include "layout/grid_level.hpp"

namespace flatland {

/// The small tiles of a grid that this rank's points lie in. Their masses go to the ranks that filter those
/// parts of the grid, and their potential comes back, so that no rank holds the whole grid.
class GridTiles {
 public:
  /// A tile's cells along each axis. Bricks must be cut at multiples of it.
  static constexpr Index side(Index dims) { return dims == 3 ? 8 : 16; }

  /// Collective. Gives `level`, which is this rank's window, the masses of all ranks' points.
  void deposit(const Comm& comm, const kernels::GridFrame& frame, const GridBricks& bricks,
               MatrixView<const float> points, FixedPoint snap, GridLevel& level);

  /// Collective. After a deposit, once `level` has its potential.
  void fetch_potential(const Comm& comm, const GridBricks& bricks, GridLevel& level);

  /// `points` are those of the deposit from `first_row` on.
  void add_gradients(Index first_row, MatrixView<const float> points, float factor,
                     MatrixView<float> gradients) const;

 private:
  /// Finds the tiles of each share of the points, and returns where they lie in corners_.
  Partition locate(const GridBricks& bricks, MatrixView<const float> points, const Partition& shares);
  void sum_tiles(const Comm& comm, const GridBricks& bricks, GridLevel& level);

  /// All that the splines of a tile's points touch.
  GridBox nodes_of(const GridVector& corner) const;
  template <class T>
  GridPatch<T> patch_of(Buffer<T>& values, Index tile) const {
    return {&values[tile * tile_nodes_], corners_[tile], frame_.strides};
  }

  /// With the strides within a tile.
  kernels::GridFrame frame_;
  Index side_ = 0;
  Index tile_nodes_ = 0;
  /// Threads have their own tiles, so one may occur twice.
  std::vector<GridVector> corners_;
  /// For each point, in masses_ and potential_.
  Buffer<Index> first_nodes_;
  Buffer<double> masses_;
  Buffer<float> potential_;
  Buffer<double> window_sums_;
  /// The tiles of this rank's brick that each rank has sent.
  std::map<int, std::vector<GridVector>> asked_;
};

}  // namespace flatland
