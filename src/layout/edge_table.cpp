#include "layout/edge_table.hpp"

#include <algorithm>

#include "core/parallel.hpp"

namespace flatland {
namespace {

using kernels::kSliceLanes;

/// A longer row takes several lanes, or a hub would leave the rest of its slice idle.
constexpr Index kMostEdgesInLane = 48;

struct Lane {
  std::uint8_t anchor;
  Range edges;
};

/// The longest first. A row's lanes keep their order, which is that of its sum.
std::vector<Lane> lanes_of(const Graph& graph, Range window) {
  std::vector<Lane> lanes;
  std::array<Index, kMostEdgesInLane + 1> longer{};
  for (Index row = window.begin; row < window.end; ++row) {
    Range left = edges_of(graph, row);
    for (Index count = divide_up(left.size(), kMostEdgesInLane); count > 0; --count) {
      const Index length = count == 1 ? left.size() : divide_up(left.size(), count);
      lanes.push_back({static_cast<std::uint8_t>(row - window.begin), {left.begin, left.begin + length}});
      left.begin += length;
      ++longer[length - 1];
    }
  }
  for (Index length = kMostEdgesInLane - 1; length >= 0; --length) longer[length] += longer[length + 1];
  std::vector<Lane> sorted(lanes.size());
  for (const Lane& lane : lanes) sorted[longer[lane.edges.size()]++] = lane;
  return sorted;
}

/// Their entries are not yet placed.
std::vector<kernels::Slice> slices_of(std::span<const Lane> lanes) {
  std::vector<kernels::Slice> slices(divide_up(std::ssize(lanes), kSliceLanes));
  for (Index at = 0; at < std::ssize(lanes); ++at) {
    kernels::Slice& slice = slices[at / kSliceLanes];
    slice.anchors[slice.lanes++] = lanes[at].anchor;
    slice.steps = std::max(slice.steps, static_cast<std::int32_t>(lanes[at].edges.size()));
  }
  return slices;
}

void fill_entries(const Graph& graph, std::span<const Lane> lanes, Row* columns, float* weights) {
  // Fillers repeat a column, so that they add nothing to a halo.
  const Index entries = lanes[0].edges.size() * kSliceLanes;
  std::fill_n(columns, entries, graph.columns[lanes[0].edges.begin]);
  std::fill_n(weights, entries, kernels::kNoPair);
  for (Index lane = 0; lane < std::ssize(lanes); ++lane) {
    const Range edges = lanes[lane].edges;
    for (Index step = 0; step < edges.size(); ++step) {
      columns[step * kSliceLanes + lane] = graph.columns[edges.begin + step];
      weights[step * kSliceLanes + lane] = graph.values[edges.begin + step];
    }
  }
}

}  // namespace

EdgeTable::EdgeTable(const Graph& graph) {
  std::vector<std::vector<kernels::Slice>> by_window(divide_up(graph.rows(), kWindowRows));
  for_blocks(graph.rows(), kWindowRows, [&](Range window) {
    by_window[window.begin / kWindowRows] = slices_of(lanes_of(graph, window));
  });
  std::vector<Index> counts;
  for (const auto& slices : by_window) {
    counts.push_back(std::ssize(slices));
    slices_.insert(slices_.end(), slices.begin(), slices.end());
  }
  by_window = {};
  windows_ = Partition::of_sizes(counts);
  Index entries = 0;
  for (kernels::Slice& slice : slices_)
    slice.first = std::exchange(entries, entries + slice.steps * kSliceLanes);
  columns_.resize(entries);
  weights_.resize(entries);

  for_blocks(graph.rows(), kWindowRows, [&](Range window) {
    const std::vector<Lane> lanes = lanes_of(graph, window);
    const kernels::Slice* slice = slices_.data() + windows_[window.begin / kWindowRows].begin;
    for (Index first = 0; first < std::ssize(lanes); first += kSliceLanes, ++slice)
      fill_entries(graph, std::span(lanes).subspan(first, slice->lanes), &columns_[slice->first],
                   &weights_[slice->first]);
  });
}

kernels::Pairs EdgeTable::pairs(MatrixView<const float> own, MatrixView<const float> known,
                                Range window) const {
  const Range slices = windows_[window.begin / kWindowRows];
  return {.anchors = own.slice(window.begin, window.size()),
          .slices = std::span(slices_).subspan(slices.begin, slices.size()),
          .stride = kSliceLanes,
          .weights = weights_.data(),
          .partners = known,
          .ends = columns_.data()};
}

}  // namespace flatland
