#include "layout/grid_tiles.hpp"

#include "comm/numbering.hpp"
#include "core/parallel.hpp"

namespace flatland {
namespace {

/// Returns the corners of the points' tiles, and writes where each point's first node lies among theirs.
template <int kDims>
std::vector<GridVector> find_tiles(const kernels::GridFrame frame, const GridBox& grid, Index tile_nodes,
                                   MatrixView<const float> points, Index* first_nodes) {
  constexpr auto kSide = static_cast<std::uint32_t>(GridTiles::side(kDims));
  GridVector counts{};
  std::ranges::transform(grid, counts.begin(), [](Range side) { return divide_up(side.end, kSide); });
  Numbering tiles;
  for (Index point = 0; point < points.rows(); ++point) {
    Index tile = 0;
    Index within = 0;
    for (int dim = kDims - 1; dim >= 0; --dim) {
      const auto node = static_cast<std::uint32_t>(frame.place(points.data() + point * kDims, dim));
      tile = tile * counts[dim] + node / kSide;
      within += node % kSide * frame.strides[dim];
    }
    first_nodes[point] = tiles.add(static_cast<Row>(tile)) * tile_nodes + within;
  }
  std::vector<GridVector> corners;
  for (const Row tile : tiles.keys()) {
    const Index line = tile / counts[0];
    corners.push_back({tile % counts[0] * kSide, line % counts[1] * kSide, line / counts[1] * kSide});
  }
  return corners;
}

}  // namespace

GridBox GridTiles::nodes_of(const GridVector& corner) const {
  GridBox box;
  for (Index dim = 0; dim < kernels::kMostGridDims; ++dim) {
    box[dim] = {corner[dim], corner[dim] + side_ + GridBricks::kRim};
  }
  return box;
}

Partition GridTiles::locate(const GridBricks& bricks, MatrixView<const float> points,
                            const Partition& shares) {
  static constexpr std::array kByDims{find_tiles<1>, find_tiles<2>, find_tiles<3>};
  first_nodes_.resize(points.rows());
  std::vector<std::vector<GridVector>> found(shares.parts());
  for_blocks(shares.parts(), 1, [&](Range share) {
    const Range rows = shares[share.begin];
    found[share.begin] =
        kByDims[points.cols() - 1](frame_, bricks.grid(), tile_nodes_, points.slice(rows.begin, rows.size()),
                                   first_nodes_.data() + rows.begin);
  });
  corners_.clear();
  std::vector<Index> counts;
  for (const std::vector<GridVector>& corners : found) {
    corners_.insert(corners_.end(), corners.begin(), corners.end());
    counts.push_back(std::ssize(corners));
  }
  return Partition::of_sizes(counts);
}

void GridTiles::deposit(const Comm& comm, const kernels::GridFrame& frame, const GridBricks& bricks,
                        MatrixView<const float> points, FixedPoint snap, GridLevel& level) {
  frame_ = frame;
  side_ = side(points.cols());
  tile_nodes_ = 1;
  for (Index dim = 0; dim < points.cols(); ++dim) {
    frame_.strides[dim] = std::exchange(tile_nodes_, tile_nodes_ * (side_ + GridBricks::kRim));
  }
  const Partition shares = Partition::even(points.rows(), thread_count());
  const Partition tiles = locate(bricks, points, shares);
  masses_.resize(tiles.rows() * tile_nodes_);
  for_blocks(shares.parts(), 1, [&](Range share) {
    const Range rows = shares[share.begin];
    const Index offset = tiles[share.begin].begin * tile_nodes_;
    const std::span<Index> first_nodes = std::span(first_nodes_).subspan(rows.begin, rows.size());
    if (offset > 0) {
      for (Index& node : first_nodes) node += offset;
    }
    std::fill_n(masses_.begin() + offset, tiles[share.begin].size() * tile_nodes_, 0.0);
    deposit_masses(frame_, points.slice(rows.begin, rows.size()), first_nodes.data(), snap, masses_.data());
  });

  sum_tiles(comm, bricks, level);
}

void GridTiles::sum_tiles(const Comm& comm, const GridBricks& bricks, GridLevel& level) {
  const std::span<float> masses = level.all_masses();
  window_sums_.assign(masses.size(), 0.0);
  const GridPatch<double> sums{window_sums_.data(), corner_of(level.window()), level.strides()};
  // For each tile a letter holds the corner, and then the nodes that lie in the reader's window.
  Letters<double> letters;
  for (Index tile = 0; tile < std::ssize(corners_); ++tile) {
    const GridVector& corner = corners_[tile];
    for (const int rank : bricks.ranks_near(nodes_of(corner))) {
      const GridBox nodes = overlap(nodes_of(corner), bricks.window(rank));
      if (rank == comm.rank()) {
        sums.add(patch_of(masses_, tile), nodes);
      } else {
        letters[rank].insert(letters[rank].end(), corner.begin(), corner.end());
        patch_of(masses_, tile).append_to(letters[rank], nodes);
      }
    }
  }
  asked_.clear();
  for (const auto& [sender, letter] : comm.post(std::move(letters))) {
    for (const double* next = letter.data(); next < letter.data() + letter.size();) {
      GridVector corner{};
      for (Index& place : corner) place = static_cast<Index>(*next++);
      next = sums.add_from(next, overlap(nodes_of(corner), level.window()));
      if (bricks.owner(corner) == comm.rank()) asked_[sender].push_back(corner);
    }
  }
  std::ranges::copy(window_sums_, masses.begin());
}

void GridTiles::fetch_potential(const Comm& comm, const GridBricks& bricks, GridLevel& level) {
  Letters<float> answers;
  for (const auto& [rank, corners] : asked_) {
    std::vector<float>& answer = answers[rank];
    for (const GridVector& corner : corners) {
      level.potential().append_to(answer, overlap(nodes_of(corner), bricks.grid()));
    }
  }
  const Letters<float> arrived = comm.post(std::move(answers));
  std::map<int, const float*> unread;
  for (const auto& [rank, answer] : arrived) unread[rank] = answer.data();
  potential_.assign(masses_.size(), 0.0F);
  for (Index tile = 0; tile < std::ssize(corners_); ++tile) {
    const int owner = bricks.owner(corners_[tile]);
    const GridBox nodes = overlap(nodes_of(corners_[tile]), bricks.grid());
    if (owner == comm.rank()) {
      patch_of(potential_, tile).add(level.potential(), nodes);
    } else {
      unread[owner] = patch_of(potential_, tile).add_from(unread.at(owner), nodes);
    }
  }
}

void GridTiles::add_gradients(Index first_row, MatrixView<const float> points, float factor,
                              MatrixView<float> gradients) const {
  add_spline_gradients(frame_, potential_.data(), points, &first_nodes_[first_row], factor, gradients);
}

}  // namespace flatland
