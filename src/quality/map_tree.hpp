#pragma once

#include <vector>

#include "core/partition.hpp"
#include "core/random.hpp"
#include "flatland/matrix.hpp"
#include "quality/sampling.hpp"

namespace flatland::quality {

/// A k-d tree for the exact neighbours of a map's own rows. Rows are shuffled first, so their order does not
/// decide among ties; copies of a row cost no more than other rows.
class MapTree {
 public:
  struct Neighbor {
    float squared_distance;
    Row row;
  };

  MapTree(MatrixView<const float> map, Random random);

  /// How many queries a measure can afford: the tree prunes well only in few dimensions.
  Budget budget() const;

  /// The k nearest other rows, in any order. There must be that many.
  std::vector<Neighbor> nearest(Row row, Index k) const;

  /// The number of other rows that are nearer than a radius, or at the same spot.
  Index count_within(Row row, float squared_radius) const;

 private:
  struct Split {
    Index col;
    float value;
  };

  Split split(MatrixView<const float> map, Range places);

  /// Calls `visitor(places, squared distances)` for each leaf that may hold a row nearer than `limit`, which
  /// the visitor may lower.
  template <class Visitor>
  void search(Index node, Range places, Index query, const float& limit, Visitor& visitor) const;

  std::vector<Row> row_at_;
  std::vector<Row> place_of_;
  /// A row for each column of the map, by place, and padded so that every leaf can be read at full length.
  Matrix<float> columns_;
  /// Node i has the children 2i + 1 and 2i + 2, which halve its places. Leaves have no entry.
  std::vector<Split> splits_;
};

}  // namespace flatland::quality
