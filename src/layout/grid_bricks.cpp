#include "layout/grid_bricks.hpp"

#include <optional>

namespace flatland {
namespace {

/// How many bricks lie along each axis. The longest side is cut again while ranks and grains last.
GridVector brick_counts(const GridVector& grains, int ranks) {
  GridVector counts{1, 1, 1};
  while (true) {
    const Index bricks = counts[0] * counts[1] * counts[2];
    std::optional<Index> longest;
    for (Index dim = 0; dim < kernels::kMostGridDims; ++dim) {
      if (counts[dim] == grains[dim] || bricks + bricks / counts[dim] > ranks) continue;
      if (!longest || grains[dim] * counts[*longest] >= grains[*longest] * counts[dim]) longest = dim;
    }
    if (!longest) return counts;
    ++counts[*longest];
  }
}

/// `cuts` with each inner cut moved to place(cut), and the last to `end`.
template <class Place>
Partition moved_cuts(const Partition& cuts, Index end, Place place) {
  std::vector<Index> sizes;
  Index begin = 0;
  for (Index part = 1; part <= cuts.parts(); ++part) {
    const Index cut = part < cuts.parts() ? place(cuts[part].begin) : end;
    sizes.push_back(cut - std::exchange(begin, cut));
  }
  return Partition::of_sizes(sizes);
}

}  // namespace

GridBricks::GridBricks(Index dims, const GridVector& nodes, int ranks, Index grain) : dims_(dims) {
  GridVector grains{};
  std::ranges::transform(nodes, grains.begin(), [&](Index count) { return divide_up(count, grain); });
  const GridVector counts = brick_counts(grains, ranks);
  for (Index dim = 0; dim < kernels::kMostGridDims; ++dim) {
    cuts_[dim] = moved_cuts(Partition::even(grains[dim], counts[dim]), nodes[dim],
                            [&](Index cut) { return cut * grain; });
  }
}

GridBricks GridBricks::coarser() const {
  GridBricks coarse = *this;
  for (Index dim = 0; dim < dims_; ++dim) {
    coarse.cuts_[dim] = moved_cuts(cuts_[dim], (cuts_[dim].rows() - 1) / 2 + kCoarseLead + 1,
                                   [](Index cut) { return divide_up(cut + kCoarseLead, 2); });
  }
  return coarse;
}

GridBox GridBricks::grid() const {
  return {Range{0, cuts_[0].rows()}, Range{0, cuts_[1].rows()}, Range{0, cuts_[2].rows()}};
}

bool GridBricks::is_coarsest() const {
  return std::ranges::all_of(cuts_, [](const Partition& cuts) { return cuts.rows() <= kRadius + 1; });
}

GridBox GridBricks::brick(int rank) const {
  if (rank >= count()) return {};
  const Index line = rank / cuts_[0].parts();
  return {cuts_[0][rank % cuts_[0].parts()], cuts_[1][line % cuts_[1].parts()],
          cuts_[2][line / cuts_[1].parts()]};
}

GridBox GridBricks::window(int rank) const {
  GridBox box = brick(rank);
  for (Range& side : box) side = {side.begin - kHalo, side.end + kHalo};
  return overlap(box, grid());
}

int GridBricks::rank_at(Index x, Index y, Index z) const {
  return static_cast<int>(x + cuts_[0].parts() * (y + cuts_[1].parts() * z));
}

int GridBricks::owner(const GridVector& node) const {
  return rank_at(cuts_[0].owner(node[0]), cuts_[1].owner(node[1]), cuts_[2].owner(node[2]));
}

std::vector<int> GridBricks::ranks_near(const GridBox& box) const {
  std::vector<int> ranks;
  if (node_count(box) == 0) return ranks;
  GridBox bricks;
  for (Index dim = 0; dim < kernels::kMostGridDims; ++dim) {
    const Partition& cuts = cuts_[dim];
    bricks[dim] = {std::max<Index>(0, cuts.owner(box[dim].begin - kHalo)),
                   std::min(cuts.parts(), cuts.owner(box[dim].end - 1 + kHalo) + 1)};
  }
  for_lines(bricks, [&](const GridVector& first) {
    for (Index x = first[0]; x < bricks[0].end; ++x) ranks.push_back(rank_at(x, first[1], first[2]));
  });
  return ranks;
}

}  // namespace flatland
