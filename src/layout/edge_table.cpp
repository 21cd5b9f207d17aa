#include "layout/edge_table.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "core/parallel.hpp"

namespace flatland {
namespace {

using kernels::kSliceLanes;

/// A longer row takes several lanes, or a hub would leave the rest of its slice idle.
constexpr Index kMostEdgesInLane = 48;
constexpr Index kTiers = 2;

struct Lane {
  std::uint8_t anchor;
  Range edges;
};

float least_heavy_weight(std::span<const float> weights) {
  // With fewer, a graph falls apart and its map tears.
  constexpr Index kFewestHeavy = 6;
  constexpr float kFall = 0.8F;
  if (std::ssize(weights) <= kFewestHeavy) return 0;
  const auto count_from = [&](float least) {
    int count = 0;
    for (const float weight : weights) count += weight >= least ? 1 : 0;
    return count;
  };
  float least = std::reduce(weights.begin(), weights.end()) / static_cast<float>(weights.size());
  while (least > 0 && count_from(least) < kFewestHeavy) least = std::isnormal(least) ? kFall * least : 0;
  return least;
}

/// Puts a row's heavy edges first, and returns where the others begin.
Index put_heavy_first(Graph& graph, Index row, std::vector<std::pair<Row, float>>& light) {
  const float least = least_heavy_weight(weights_of(graph, row));
  const Range edges = edges_of(graph, row);
  light.resize(std::max<Index>(std::ssize(light), edges.size()));
  Index heavy_end = edges.begin;
  for (Index edge = edges.begin; edge < edges.end; ++edge) {
    // Written to both sides, since a branch would be mispredicted.
    const std::pair entry{graph.columns[edge], graph.values[edge]};
    light[edge - heavy_end] = entry;
    std::tie(graph.columns[heavy_end], graph.values[heavy_end]) = entry;
    heavy_end += entry.second >= least ? 1 : 0;
  }
  for (Index edge = heavy_end; edge < edges.end; ++edge)
    std::tie(graph.columns[edge], graph.values[edge]) = light[edge - heavy_end];
  return heavy_end;
}

/// The sum of all weights over that of the first few.
float gain_of_first(std::span<const float> weights, Index count) {
  const float first = std::reduce(weights.begin(), weights.begin() + count);
  return first > 0 ? 1 + std::reduce(weights.begin() + count, weights.end()) / first : 1;
}

/// A graph whose rows are each cut in two tiers.
struct TieredGraph {
  Graph graph;
  Buffer<Index> cuts;

  Range edges(Index row, Index tier) const {
    return tier == 0 ? Range{graph.offsets[row], cuts[row]} : Range{cuts[row], graph.offsets[row + 1]};
  }
};

/// Calls work(window, tier, number of that part) on all threads.
template <class Work>
void for_tiers(Index rows, Work work) {
  for_blocks(rows, kWindowRows, [&](Range window) {
    for (Index tier = 0; tier < kTiers; ++tier)
      work(window, tier, window.begin / kWindowRows * kTiers + tier);
  });
}

/// The longest first. A row's lanes keep their order, which is that of its sum.
std::vector<Lane> lanes_of(const TieredGraph& graph, Range window, Index tier) {
  std::vector<Lane> lanes;
  lanes.reserve(kWindowRows);
  std::array<Index, kMostEdgesInLane + 1> longer{};
  for (Index row = window.begin; row < window.end; ++row) {
    Range left = graph.edges(row, tier);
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

EdgeTable::EdgeTable(Graph graph, Edges apart) {
  const Index rows = graph.rows();
  Buffer<Index> cuts(graph.offsets.begin() + 1, graph.offsets.end());
  if (apart == Edges::kHeavy) {
    heavy_gains_.resize(rows);
    PerThread<std::vector<std::pair<Row, float>>> scratch;
    for_rows(rows, [&](Index row) {
      cuts[row] = put_heavy_first(graph, row, scratch.local());
      heavy_gains_[row] = gain_of_first(weights_of(graph, row), cuts[row] - graph.offsets[row]);
    });
  }
  const TieredGraph tiered{std::move(graph), std::move(cuts)};

  std::vector<std::vector<kernels::Slice>> by_part(divide_up(rows, kWindowRows) * kTiers);
  for_tiers(rows, [&](Range window, Index tier, Index part) {
    by_part[part] = slices_of(lanes_of(tiered, window, tier));
  });
  std::vector<Index> counts;
  for (const auto& slices : by_part) {
    counts.push_back(std::ssize(slices));
    slices_.insert(slices_.end(), slices.begin(), slices.end());
  }
  by_part = {};
  tiers_ = Partition::of_sizes(counts);
  place_entries();

  for_tiers(rows, [&](Range window, Index tier, Index part) {
    const std::vector<Lane> lanes = lanes_of(tiered, window, tier);
    const kernels::Slice* slice = slices_.data() + tiers_[part].begin;
    for (Index first = 0; first < std::ssize(lanes); first += kSliceLanes, ++slice)
      fill_entries(tiered.graph, std::span(lanes).subspan(first, slice->lanes), &columns_[slice->first],
                   &weights_[slice->first]);
  });
}

void EdgeTable::place_entries() {
  // Tier after tier, so that each is one stream.
  Index entries = 0;
  for (Index tier = 0; tier < kTiers; ++tier) {
    for (Index part = tier; part < tiers_.parts(); part += kTiers) {
      for (kernels::Slice& slice : std::span(slices_).subspan(tiers_[part].begin, tiers_[part].size()))
        slice.first = std::exchange(entries, entries + slice.steps * kSliceLanes);
    }
  }
  columns_.resize(entries + kernels::kSpareEnds);
  std::fill_n(&columns_[entries], kernels::kSpareEnds, 0);
  weights_.resize(entries);
}

kernels::Pairs EdgeTable::pairs(MatrixView<const float> own, MatrixView<const float> known, Range window,
                                Edges edges) const {
  const Index part = window.begin / kWindowRows * kTiers;
  const Range slices{tiers_[part].begin, tiers_[edges == Edges::kHeavy ? part : part + 1].end};
  return {.anchors = own.slice(window.begin, window.size()),
          .slices = std::span(slices_).subspan(slices.begin, slices.size()),
          .stride = kSliceLanes,
          .weights = weights_.data(),
          .partners = known,
          .ends = columns_.data()};
}

}  // namespace flatland
