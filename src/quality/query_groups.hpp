#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "kernels/query_tiles.hpp"
#include "neighbors/bucket_set.hpp"
#include "neighbors/space.hpp"

namespace flatland::quality {

/// A few consecutive queries of a list, whose values every rank holds for the moment.
struct QueryGroup {
  static constexpr Index kQueries = 4 * kernels::QueryTile::kQueries;

  /// Places in the list.
  Range places;
  MatrixView<const float> values;
};

/// Collective. Calls `work` for every group of the queries, on this rank's threads. Groups do not depend on
/// the rank count, and a rank holds only a bounded number of other ranks' rows at a time.
void for_query_groups(const Comm& comm, const Space& space, std::span<const Row> queries,
                      const std::function<void(const QueryGroup&)>& work);

/// Compares a group with some of this rank's rows, which are counted from its first.
class GroupScan {
 public:
  GroupScan(const Space& space, const QueryGroup& group);

  /// Pairs that are farther apart than this are passed over. It may be lowered during a scan.
  void set_limit(Index query, float distance) {
    const Index at = query - places_.begin;
    limits_[at / Tile::kQueries][at % Tile::kQueries] = distance;
  }

  /// Calls `visitor(query, row, distance)` for each pair within its query's limit.
  template <class Visitor>
  void run(std::span<const Row> rows, Visitor visitor) {
    for (Index first = 0; first < std::ssize(rows); first += kRowsInCache) {
      const auto chosen = rows.subspan(first, std::min<Index>(kRowsInCache, std::ssize(rows) - first));
      for (Index tile = 0; tile < std::ssize(tiles_); ++tile) run_tile(tile, chosen, visitor);
    }
  }

  /// The same for all of this rank's rows, of which their 8-bit codes rule most out.
  template <class Visitor>
  void run(const BucketSet& coded, Visitor visitor) {
    queries_.reset(values_);
    for (const BucketSet::Bucket& bucket : coded.buckets()) {
      for (Index tile = 0; tile < std::ssize(tiles_); ++tile)
        run_tile(tile, rows_in_reach(tile, bucket), visitor);
    }
  }

  /// Null where codes would save nothing.
  static std::unique_ptr<BucketSet> code_rows(const Space& space);

 private:
  using Tile = kernels::QueryTile;
  static constexpr Index kRowsInCache = 64;
  static constexpr Index kCodedRows = 256;

  template <class Visitor>
  void run_tile(Index tile, std::span<const Row> rows, Visitor& visitor) {
    for (const Tile::Pair& pair :
         tiles_[tile].pairs_within(space_.metric.kernel, limits_[tile], space_.points, rows, room_)) {
      visitor(places_.begin + tile * Tile::kQueries + pair.query, rows[pair.place], pair.distance);
    }
  }

  /// Those that may lie within the limit of any of the tile's queries.
  std::vector<Row> rows_in_reach(Index tile, const BucketSet::Bucket& bucket);

  const Space& space_;
  Range places_;
  MatrixView<const float> values_;
  std::vector<Tile> tiles_;
  std::vector<Tile::PerQuery<float>> limits_;
  std::vector<Tile::Pair> room_;
  kernels::CodedQueries queries_;
  Buffer<float> estimates_;
};

/// Collective. The kernel's value from each query to each of its partners, the same on every rank.
Matrix<float> partner_distances(const Comm& comm, const Space& space, std::span<const Row> queries,
                                MatrixView<const Row> partners);

}  // namespace flatland::quality
