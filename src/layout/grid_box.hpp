#pragma once

#include <algorithm>
#include <array>

#include "core/partition.hpp"
#include "kernels/splines.hpp"

namespace flatland {

/// A number for each axis of a grid: a node's place, counts of nodes, or strides.
using GridVector = std::array<Index, kernels::kMostGridDims>;

/// Some nodes of a grid. An axis that the grid does not have holds the one node 0.
using GridBox = std::array<Range, kernels::kMostGridDims>;

inline Index node_count(const GridBox& box) {
  return box[0].size() * box[1].size() * box[2].size();
}

inline GridVector corner_of(const GridBox& box) {
  return {box[0].begin, box[1].begin, box[2].begin};
}

inline GridBox overlap(GridBox box, const GridBox& other) {
  for (Index dim = 0; dim < kernels::kMostGridDims; ++dim) {
    box[dim].begin = std::max(box[dim].begin, other[dim].begin);
    box[dim].end = std::max(box[dim].begin, std::min(box[dim].end, other[dim].end));
  }
  return box;
}

/// Calls visitor(node) for the first node of each of the box's lines along the first axis.
template <class Visitor>
void for_lines(const GridBox& box, Visitor visitor) {
  if (box[0].size() == 0) return;
  for (Index z = box[2].begin; z < box[2].end; ++z) {
    for (Index y = box[1].begin; y < box[1].end; ++y) visitor(GridVector{box[0].begin, y, z});
  }
}

/// Values of nodes in someone else's memory.
template <class T>
struct GridPatch {
  /// That of the node `corner`.
  T* values;
  GridVector corner;
  /// The first is 1.
  GridVector strides;

  T* at(const GridVector& node) const {
    return values + (node[0] - corner[0]) + (node[1] - corner[1]) * strides[1] +
           (node[2] - corner[2]) * strides[2];
  }

  void append_to(std::vector<T>& list, const GridBox& box) const {
    for_lines(box,
              [&](const GridVector& node) { list.insert(list.end(), at(node), at(node) + box[0].size()); });
  }

  template <class Other>
  void add(const Other& other, const GridBox& box) const {
    for_lines(box, [&](const GridVector& node) {
      T* line = at(node);
      std::transform(line, line + box[0].size(), other.at(node), line, std::plus());
    });
  }

  /// Adds values that append_to() has listed, and returns their end.
  const T* add_from(const T* list, const GridBox& box) const {
    add(GridPatch<const T>{list, corner_of(box), {1, box[0].size(), box[0].size() * box[1].size()}}, box);
    return list + node_count(box);
  }
};

}  // namespace flatland
