#pragma once

#include "graph/graph.hpp"
#include "kernels/forces.hpp"

namespace flatland {

/// Forces are added for this many consecutive rows at a time.
inline constexpr Index kWindowRows = 256;

/// A graph as the force kernels read it. Within each window, rows of about equal length share a slice, so
/// that few lanes idle.
class EdgeTable {
 public:
  explicit EdgeTable(const Graph& graph);

  std::span<Row> columns() { return columns_; }

  /// The edges of one window of `own`, whose columns are rows of `known`.
  kernels::Pairs pairs(MatrixView<const float> own, MatrixView<const float> known, Range window) const;

 private:
  /// The slices of each window.
  Partition windows_;
  std::vector<kernels::Slice> slices_;
  Buffer<Row> columns_;
  Buffer<float> weights_;
};

}  // namespace flatland
