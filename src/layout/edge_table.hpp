#pragma once

#include "graph/graph.hpp"
#include "kernels/forces.hpp"

namespace flatland {

/// Forces are added for this many consecutive rows at a time.
inline constexpr Index kWindowRows = 256;

enum class Edges {
  kAll,
  /// Those that weigh at least the mean of their row, or else its heaviest six or so. They are about a third,
  /// with two thirds of the weight.
  kHeavy,
};

/// A graph as the force kernels read it. Within each window, rows of about equal length share a slice, so
/// that few lanes idle.
class EdgeTable {
 public:
  /// The edges `apart` can be read without the rest.
  explicit EdgeTable(Graph graph, Edges apart = Edges::kAll);

  std::span<Row> columns() { return std::span(columns_).first(weights_.size()); }

  /// The edges of one window of `own`, whose columns are rows of `known`. A table that does not keep the
  /// heavy ones apart gives all.
  kernels::Pairs pairs(MatrixView<const float> own, MatrixView<const float> known, Range window,
                       Edges edges = Edges::kAll) const;

  /// For each row of a table that keeps them apart, the weight of all its edges over that of the heavy ones.
  std::span<const float> heavy_gains() const { return heavy_gains_; }

 private:
  void place_entries();

  /// Two parts for each window: the slices of the edges that are kept apart, and those of the rest.
  Partition tiers_;
  std::vector<kernels::Slice> slices_;
  Buffer<Row> columns_;
  Buffer<float> weights_;
  Buffer<float> heavy_gains_;
};

}  // namespace flatland
