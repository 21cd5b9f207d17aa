#pragma once

#include <deque>
#include <map>

#include "comm/comm.hpp"
#include "core/parallel.hpp"
#include "layout/grid_tiles.hpp"

namespace flatland {

/// The sum of t-SNE's kernel over all points of the map, as a smooth function of place, in time linear in the
/// points and the grid. The kernel is a sum of Gaussians; each is a short filter along one axis after
/// another, on the coarsest grid that can hold it. A rank filters only its own brick of a large grid.
class StudentField {
 public:
  explicit StudentField(double dof) : dof_(dof) {}

  /// Collective. Returns the kernel's sum over all ordered pairs of distinct points. `progress` is the share
  /// of the epochs that are done.
  double update(const Comm& comm, MatrixView<const float> own, Index all_rows, double progress);

  /// `points` are those of the update from `first_row` on.
  void add_gradients(Index first_row, MatrixView<const float> points, float factor,
                     MatrixView<float> gradients) const;

 private:
  /// Sets the frame, and returns the nodes along each axis.
  GridVector lay_out_grid(const Comm& comm, MatrixView<const float> own, Index all_rows, double progress);
  /// Makes a level this rank's window of the grid, or all of it if that is small. Returns whether it is all.
  bool reset_level(const Comm& comm, Index level, const GridBricks& bricks);
  void deposit_on_whole_grid(const Comm& comm, MatrixView<const float> own, FixedPoint snap);
  /// Passes the masses up the ladder of grids, and returns its top.
  Index restrict_masses(const Comm& comm, GridBricks bricks);
  void convolve(Index dims, Index top, double reach);

  double dof_;
  kernels::GridFrame frame_;
  /// Every rank holds the whole of a grid of up to so many nodes.
  Index most_whole_nodes_ = 0;
  /// Finest first.
  std::deque<GridLevel> levels_{1};
  /// Null while the finest grid is in bricks, and the points use the tiles.
  const float* whole_potential_ = nullptr;
  GridTiles tiles_;
  std::vector<Buffer<double>> partial_masses_;
  /// By width in grid steps.
  std::map<double, std::vector<float>> taps_;
};

}  // namespace flatland
