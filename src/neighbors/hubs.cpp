#include "neighbors/hubs.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>

#include "comm/rows.hpp"

namespace flatland {
namespace {

/// A squared distance and then a row. The bits of floats that are not negative sort as the floats do.
using CentralKey = std::uint64_t;

Buffer<CentralKey> central_keys(const Bucketed& data, Range own) {
  constexpr Index kRowsInBlock = 256;
  Buffer<CentralKey> keys(own.size());
  for_blocks(own.size(), kRowsInBlock, [&](Range block) {
    std::array<float, kRowsInBlock> squares;
    distances(kernels::Distance::kSquaredEuclidean, data.centroids.overall_mean(), data.space.points,
              numbers_of(block), squares.data());
    for (Index row = block.begin; row < block.end; ++row)
      keys[row] =
          CentralKey{std::bit_cast<std::uint32_t>(squares[row - block.begin])} << 32 | (own.begin + row);
  });
  return keys;
}

}  // namespace

std::vector<Row> central_rows(const Comm& comm, const Bucketed& data, Index most) {
  Buffer<CentralKey> keys = central_keys(data, data.space.owners[comm.rank()]);
  const auto own = std::span(keys).first(std::min(most, std::ssize(keys)));
  std::ranges::partial_sort(keys, keys.begin() + std::ssize(own));
  // Agreeing on a limit first spares each rank the candidates of all others.
  const auto below = [&](CentralKey limit) { return std::ranges::lower_bound(own, limit) - own.begin(); };
  CentralKey limit = 0;
  for (CentralKey bit = CentralKey{1} << 62; bit >> 32 != 0; bit /= 2) {
    if (comm.sum(below(limit | bit)) < most) limit |= bit;
  }
  Buffer<CentralKey> all = comm.concatenate<CentralKey>(own.first(below(limit)));
  std::ranges::sort(all);
  return all | std::views::transform([](CentralKey key) { return static_cast<Row>(key); }) |
         std::ranges::to<std::vector>();
}

void add_hubs(const Comm& comm, const Bucketed& data, std::span<const Row> hubs, const Queries& queries,
              Nearest& nearest) {
  if (hubs.empty()) return;
  constexpr Index kHubsInBucket = 256;
  constexpr Index kQueriesInBatch = 32'768;
  const Space& space = data.space;
  const Matrix<float> points = share_rows<float>(comm, space.points, space.owners[comm.rank()], hubs);
  std::vector<BucketPlace> places =
      bucket_places(Partition::even(points.rows(), divide_up(points.rows(), kHubsInBucket)));
  for (BucketPlace& place : places) place.origins = {data.centroids.overall_mean().data(), nullptr};
  const BucketSet buckets(points, places, space.metric);

  const Index k = nearest.ids.cols();
  PerThread<ListMerger> mergers{ListMerger(k)};
  for (Index first = 0; first < queries.points.rows(); first += kQueriesInBatch) {
    Queries some = queries.slice({first, std::min(first + kQueriesInBatch, queries.points.rows())});
    some.among_candidates = false;
    // One more, since a hub finds itself.
    Nearest found(some.points.rows(), std::min(k + 1, points.rows()));
    scan(space.metric, some, {}, buckets, found);
    for_rows(some.points.rows(), [&](Index row) {
      for (auto [id, value] : std::views::zip(found.ids.row(row), found.values.row(row))) {
        id = hubs[id];
        if (queries.among_candidates && id == some.ids[row]) value = std::numeric_limits<float>::infinity();
      }
      mergers.local().merge(some.ids[row], found.ids.row(row), found.values.row(row), nearest, first + row);
    });
  }
}

}  // namespace flatland
