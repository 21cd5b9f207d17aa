#include "layout/student_field.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "comm/exact_sum.hpp"
#include "layout/gaussian_mixture.hpp"

namespace flatland {
namespace {

constexpr double kFinestSpacing = 0.5;
/// The spacing grows until the grid has at most this many nodes, so a far point costs no memory or time.
constexpr double kNodesPerRow = 4;
constexpr double kLeastNodes = 1 << 17;
/// A Gaussian moves to a coarser grid while it is this many steps wide there.
constexpr double kLeastWidth = 0.95;
/// The grid cannot tell Gaussians apart that are narrower than this many steps, so one filter serves them.
constexpr double kUnresolvedWidth = 0.6;
constexpr Index kFieldBlock = 8192;
/// A grid is cut into bricks when it has more nodes than this, and more than one for so many rows of a rank.
constexpr Index kLeastCutNodes = 4096;
constexpr Index kRowsPerWholeNode = 8;

/// A map in three dimensions fills more nodes, and loses neighbours if it settles on a grid that is too
/// coarse. Until then a coarse one serves as well.
double more_in_space(double progress) {
  if (progress < 0.7) return 0.5;
  return progress < 0.85 ? 2 : 4;
}

/// The greatest value along each axis, and then the greatest negated value.
using Extremes = std::array<float, 2 * kernels::kMostGridDims>;

Extremes extremes_of(const Comm& comm, MatrixView<const float> own) {
  Extremes all;
  all.fill(-std::numeric_limits<float>::max());
  PerThread<Extremes> partial(all);
  // A whole number of points in any of the dimensions, so that the loop can run in vectors.
  constexpr Index kRun = 24;
  for_blocks(own.size(), kRun * 1024, [&](Range block) {
    std::array<float, kRun> high;
    std::array<float, kRun> low;
    high.fill(-std::numeric_limits<float>::max());
    low.fill(std::numeric_limits<float>::max());
    for (Index first = block.begin; first < block.end; first += kRun) {
      const float* values = own.data() + first;
      for (Index at = 0; at < std::min(kRun, block.end - first); ++at) {
        high[at] = std::max(high[at], values[at]);
        low[at] = std::min(low[at], values[at]);
      }
    }
    for (Index at = 0; at < kRun; ++at) {
      float* most = &partial.local()[at % own.cols()];
      most[0] = std::max(most[0], high[at]);
      most[kernels::kMostGridDims] = std::max(most[kernels::kMostGridDims], -low[at]);
    }
  });
  partial.for_each(
      [&](const Extremes& part) { std::ranges::transform(all, part, all.begin(), std::ranges::max); });
  comm.reduce<float>(all, Reduction::kMax);
  return all;
}

/// Collective. Each rank has filled its brick of the level, and gets the rest of its window.
void fill_window(const Comm& comm, const GridBricks& bricks, GridLevel& level) {
  const GridBox own = bricks.brick(comm.rank());
  Letters<float> letters;
  for (const int rank : bricks.ranks_near(own)) {
    if (rank != comm.rank()) level.masses().append_to(letters[rank], overlap(own, bricks.window(rank)));
  }
  for (const auto& [rank, letter] : comm.post(std::move(letters))) {
    level.masses().add_from(letter.data(), overlap(bricks.brick(rank), level.window()));
  }
}

/// Collective. The sum of mass times potential. Its terms are runs that no cut between bricks divides.
double energy_of(const Comm& comm, const GridBricks& bricks, GridLevel& level) {
  const GridBox own = bricks.brick(comm.rank());
  const Index run = GridTiles::side(bricks.dims());
  std::vector<double> terms;
  for_lines(own, [&](const GridVector& node) {
    const float* masses = level.masses().at(node);
    const float* potential = level.potential().at(node);
    for (Index x = 0; x < own[0].size(); x += run) {
      const Index end = std::min(x + run, own[0].size());
      terms.push_back(std::transform_reduce(masses + x, masses + end, potential + x, 0.0F));
    }
  });
  return exact_sum(comm, terms);
}

}  // namespace

GridVector StudentField::lay_out_grid(const Comm& comm, MatrixView<const float> own, Index all_rows,
                                      double progress) {
  const Extremes extremes = extremes_of(comm, own);
  const double most_nodes = std::max(kLeastNodes, kNodesPerRow * static_cast<double>(all_rows)) *
                            (own.cols() < 3 ? 1 : more_in_space(progress));
  GridVector nodes{1, 1, 1};
  for (double spacing = kFinestSpacing * std::sqrt(std::min(dof_, 1.0));; spacing *= 1.125) {
    frame_.nodes_per_unit = static_cast<float>(1 / spacing);
    double count = 1;
    for (Index dim = 0; dim < own.cols(); ++dim) {
      // An origin on a fixed lattice keeps the grid still from one epoch to the next.
      const float low = -extremes[kernels::kMostGridDims + dim];
      frame_.origin[dim] = std::min(low, static_cast<float>(std::floor(low / spacing) * spacing));
      nodes[dim] = static_cast<Index>((extremes[dim] - frame_.origin[dim]) * frame_.nodes_per_unit) + 4;
      count *= static_cast<double>(nodes[dim]);
    }
    if (count <= most_nodes) return nodes;
  }
}

bool StudentField::reset_level(const Comm& comm, Index level, const GridBricks& bricks) {
  if (level == std::ssize(levels_)) levels_.emplace_back();
  const bool is_whole = comm.size() == 1 || node_count(bricks.grid()) <= most_whole_nodes_;
  levels_[level].reset(bricks.dims(), is_whole ? bricks.grid() : bricks.window(comm.rank()));
  return is_whole;
}

void StudentField::deposit_on_whole_grid(const Comm& comm, MatrixView<const float> own, FixedPoint snap) {
  frame_.strides = levels_[0].strides();
  const std::span<float> masses = levels_[0].all_masses();
  // A copy of the grid for a further thread pays only if it gets enough points.
  const Index nodes_touched = own.rows() << (2 * own.cols());
  const Index copies = std::clamp<Index>(nodes_touched * 3 / 4 / std::ssize(masses), 1, thread_count());
  const Partition shares = Partition::even(own.rows(), copies);
  partial_masses_.resize(copies);
  for_blocks(copies, 1, [&](Range copy) {
    Buffer<double>& part = partial_masses_[copy.begin];
    part.assign(masses.size(), 0.0);
    deposit_masses(frame_, own.slice(shares[copy.begin].begin, shares[copy.begin].size()), nullptr, snap,
                   part.data());
  });
  Buffer<double>& sums = partial_masses_[0];
  for_blocks(std::ssize(masses), kFieldBlock, [&](Range block) {
    for (const Buffer<double>& part : std::span(partial_masses_).subspan(1)) {
      for (Index node = block.begin; node < block.end; ++node) sums[node] += part[node];
    }
  });
  comm.reduce<double>(sums, Reduction::kSum);
  for_blocks(std::ssize(masses), kFieldBlock,
             [&](Range block) { std::copy_n(&sums[block.begin], block.size(), &masses[block.begin]); });
}

Index StudentField::restrict_masses(const Comm& comm, GridBricks bricks) {
  bool is_whole = whole_potential_ != nullptr;
  Index top = 0;
  while (!bricks.is_coarsest()) {
    bricks = bricks.coarser();
    const bool from_whole = std::exchange(is_whole, reset_level(comm, ++top, bricks));
    levels_[top - 1].restrict_to(levels_[top], from_whole ? bricks.grid() : bricks.brick(comm.rank()));
    if (from_whole) continue;
    if (is_whole) {
      comm.merge_disjoint(levels_[top].all_masses());
    } else {
      fill_window(comm, bricks, levels_[top]);
    }
  }
  return top;
}

void StudentField::convolve(Index dims, Index top, double reach) {
  const double unresolved = kUnresolvedWidth / frame_.nodes_per_unit;
  for (const Gaussian& gaussian : merge_narrower(student_as_gaussians(dof_, reach), unresolved, dims)) {
    double width = gaussian.width * frame_.nodes_per_unit;
    Index level = 0;
    for (; level < top && width >= 2 * kLeastWidth; ++level) width /= 2;
    std::vector<float>& taps = taps_[width];
    if (taps.empty()) taps = gaussian_taps(width, GridBricks::kRadius);
    levels_[level].add_filtered_masses(taps, static_cast<float>(gaussian.weight));
  }
  for (; top > 0; --top) levels_[top - 1].prolong_from(levels_[top]);
}

double StudentField::update(const Comm& comm, MatrixView<const float> own, Index all_rows, double progress) {
  const GridVector nodes = lay_out_grid(comm, own, all_rows, progress);
  const GridBricks bricks(own.cols(), nodes, comm.size(), GridTiles::side(own.cols()));
  most_whole_nodes_ = std::max(kLeastCutNodes, all_rows / comm.size() / kRowsPerWholeNode);
  const FixedPoint snap(static_cast<double>(all_rows));
  if (reset_level(comm, 0, bricks)) {
    whole_potential_ = levels_[0].potential().values;
    deposit_on_whole_grid(comm, own, snap);
  } else {
    whole_potential_ = nullptr;
    tiles_.deposit(comm, frame_, bricks, own, snap, levels_[0]);
  }
  convolve(own.cols(), restrict_masses(comm, bricks),
           std::hypot(nodes[0], nodes[1], nodes[2]) / frame_.nodes_per_unit);
  if (whole_potential_ == nullptr) tiles_.fetch_potential(comm, bricks, levels_[0]);

  const double with_selves = energy_of(comm, bricks, levels_[0]);
  const auto selves = static_cast<double>(all_rows);
  // In a very sparse map the grid's error in a point's own term could outweigh the rest.
  return std::max(with_selves - selves, 0.1 * selves);
}

void StudentField::add_gradients(Index first_row, MatrixView<const float> points, float factor,
                                 MatrixView<float> gradients) const {
  if (whole_potential_ == nullptr) return tiles_.add_gradients(first_row, points, factor, gradients);
  add_spline_gradients(frame_, whole_potential_, points, nullptr, factor, gradients);
}

}  // namespace flatland
