#include "layout/grid_level.hpp"

#include <algorithm>

#include "core/parallel.hpp"

namespace flatland {
namespace {

/// A cubic B-spline is this sum of five of half its width.
constexpr std::array<float, 3> kTwoScaleTaps{6 / 8.0F, 4 / 8.0F, 1 / 8.0F};
constexpr Index kCoarseLead = GridBricks::kCoarseLead;
constexpr Index kRadius = GridBricks::kRadius;
constexpr Index kStencilBlock = 8192;

void assign_zeros(Buffer<float>& values, Index size) {
  values.resize(size);
  for_blocks(size, 8 * kStencilBlock,
             [&](Range block) { std::fill_n(&values[block.begin], block.size(), 0.0F); });
}

}  // namespace

void GridLevel::reset(Index dims, const GridBox& window) {
  dims_ = dims;
  window_ = window;
  Index stride = 1;
  Index reach = 0;
  span_ = 1;
  for (Index dim = 0; dim < kernels::kMostGridDims; ++dim) {
    strides_[dim] = dim < dims ? stride : 0;
    stride *= window[dim].size() + kRadius;
    span_ += (window[dim].size() - 1) * strides_[dim];
    reach += strides_[dim];
  }
  margin_ = round_up((kRadius + kCoarseLead) * reach + 64, 32);
  const Index size = span_ + 2 * margin_;
  assign_zeros(masses_, size);
  assign_zeros(potential_, size);
  resampled_.resize(size);
  // Filters write all but the margins before they read.
  for (Buffer<float>& values : std::span(partly_filtered_).first(dims - 1)) {
    values.resize(size);
    std::fill_n(values.begin(), margin_, 0.0F);
    std::fill_n(values.end() - margin_, margin_, 0.0F);
  }
}

void GridLevel::filter(Buffer<float>& values, std::span<const float> taps, float weight, Buffer<float>& into,
                       bool adds) {
  std::array<float, kRadius + 1> weighted{};
  std::ranges::transform(taps, weighted.begin(), [&](float tap) { return tap * weight; });
  // Nodes of the coarser grid lie a little outside this one.
  const Index reach = strides_[0] + strides_[1] + strides_[2];
  const Index lead = round_up(kCoarseLead * reach, 32);
  const Index count = round_up(lead + span_ + kCoarseLead * reach, 32);
  const float* source = first_node(values) - lead;
  for (Index dim = 0; dim < dims_; ++dim) {
    const bool last = dim == dims_ - 1;
    float* target = first_node(last ? into : partly_filtered_[dim]) - lead;
    const kernels::Stencil stencil{last ? std::span(weighted).first(taps.size()) : taps, strides_[dim],
                                   last && adds};
    for_blocks(count, kStencilBlock, [&](Range block) {
      apply_stencil(stencil, source + block.begin, block.size(), target + block.begin);
    });
    source = target;
  }
}

void GridLevel::add_filtered_masses(std::span<const float> taps, float weight) {
  filter(masses_, taps, weight, potential_, true);
}

float* GridLevel::under(GridVector coarse_node) {
  for (Index& place : coarse_node) place = 2 * place - kCoarseLead;
  return patch_of(resampled_).at(coarse_node);
}

void GridLevel::restrict_to(GridLevel& coarser, const GridBox& nodes) {
  filter(masses_, kTwoScaleTaps, 1, resampled_, false);
  for_lines(nodes, [&](const GridVector& node) {
    const float* filtered = under(node);
    float* masses = coarser.masses().at(node);
    for (Index x = 0; x < nodes[0].size(); ++x) masses[x] = filtered[2 * x];
  });
}

void GridLevel::prolong_from(GridLevel& coarser) {
  GridBox in_reach = window_;
  for (Range& side : in_reach) side = {divide_up(side.begin, 2), divide_up(side.end, 2) + kCoarseLead};
  const GridBox nodes = overlap(in_reach, coarser.window());
  assign_zeros(resampled_, std::ssize(resampled_));
  for_lines(nodes, [&](const GridVector& node) {
    float* spread = under(node);
    const float* potential = coarser.potential().at(node);
    for (Index x = 0; x < nodes[0].size(); ++x) spread[2 * x] = potential[x];
  });
  filter(resampled_, kTwoScaleTaps, 1, potential_, true);
}

}  // namespace flatland
