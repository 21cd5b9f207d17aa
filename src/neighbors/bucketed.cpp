#include "neighbors/bucketed.hpp"

#include <algorithm>
#include <numeric>

#include "comm/rows.hpp"

namespace flatland {
namespace {

/// Calls work(rows) the same number of times on every rank, with few enough rows to add little to the memory.
template <class Work>
void for_batches(const Comm& comm, const RowSource& source, Work work) {
  const Index batch_rows = std::max<Index>(32 * source.rows_in_block(), Index{1024} * thread_count());
  const Partition batches = Partition::even(source.rows, comm.max(divide_up(source.rows, batch_rows)));
  for (Index batch = 0; batch < batches.parts(); ++batch) work(batches[batch]);
}

Buffer<Row> home_buckets(const Comm& comm, const RowSource& source, std::span<const Row> ids,
                         const Centroids& centroids) {
  Buffer<Row> homes(source.rows);
  for_batches(comm, source, [&](Range batch) {
    const Matrix<float> rows = source.read(batch);
    const Nearest nearest = centroids.nearest({rows, ids.subspan(batch.begin, batch.size())}, 1);
    std::ranges::copy(nearest.ids.values(), homes.begin() + batch.begin);
  });
  return homes;
}

/// The first bucket of each rank's share, and the end of the last.
std::vector<Index> first_buckets(const Partition& buckets, int ranks) {
  const Partition shares = Partition::even(buckets.rows(), ranks);
  std::vector<Index> firsts{0};
  Index bucket = 0;
  for (int rank = 0; rank < ranks; ++rank) {
    const auto middle = [&] { return buckets[bucket].begin + buckets[bucket].size() / 2; };
    while (bucket < buckets.parts() && middle() <= shares[rank].end) ++bucket;
    firsts.push_back(bucket);
  }
  return firsts;
}

}  // namespace

Index rows_per_bucket(Index cols) {
  return cols > 128 ? 128 : 192;
}

Matrix<float> move_rows(const Comm& comm, const RowSource& source, std::span<const Row> places,
                        const Partition& owners) {
  Matrix<float> moved(owners[comm.rank()].size(), source.cols);
  for_batches(comm, source, [&](Range batch) {
    RowRoute(comm, owners, places.subspan(batch.begin, batch.size()))
        .deliver<float>(source.read(batch), moved);
  });
  return moved;
}

Bucketed sort_into_buckets(const Context& context, const RowSource& source, const Metric& metric) {
  const Comm& comm = context.comm;
  const Partition given = comm.partition(source.rows);
  Centroids centroids =
      Centroids::train(context, source, divide_up(given.rows(), rows_per_bucket(source.cols)));
  const Buffer<Row> ids = numbers_of(given[comm.rank()]);
  Buffer<Row> places = home_buckets(comm, source, ids, centroids);

  std::vector<Index> sizes(centroids.count(), 0);
  for (const Row home : places) ++sizes[home];
  std::vector<Index> taken = sizes;
  comm.sum_below(taken);
  comm.reduce<Index>(sizes, Reduction::kSum);
  Partition buckets = Partition::of_sizes(sizes);
  for (Row& place : places) place = static_cast<Row>(buckets[place].begin + taken[place]++);

  const std::vector<Index> firsts = first_buckets(buckets, comm.size());
  const Range own_buckets{firsts[comm.rank()], firsts[comm.rank() + 1]};
  const Partition owners =
      comm.partition(std::reduce(sizes.begin() + own_buckets.begin, sizes.begin() + own_buckets.end));
  Matrix<Row> order = RowRoute(comm, owners, places).deliver<Row>(as_column(ids));
  Space space{move_rows(comm, source, places, owners), owners, metric};
  return {std::move(space), std::move(order), std::move(centroids), std::move(buckets), own_buckets};
}

}  // namespace flatland
