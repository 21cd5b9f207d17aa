#include "neighbors/bucketed.hpp"

#include <algorithm>

#include "comm/grouping.hpp"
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

Buffer<Row> home_buckets(const Comm& comm, const RowSource& source, const Centroids& centroids) {
  const Index first_row = comm.partition(source.rows)[comm.rank()].begin;
  Buffer<Row> homes(source.rows);
  Matrix<float> rows;
  for_batches(comm, source, [&](Range batch) {
    source.read(numbers_of(batch), rows);
    const Nearest nearest =
        centroids.nearest({rows, numbers_of({first_row + batch.begin, first_row + batch.end})}, 1);
    std::ranges::copy(nearest.ids.values(), homes.begin() + batch.begin);
  });
  return homes;
}

Matrix<Range> extents_of(const Comm& comm, const Partition& places) {
  const Index first_row = comm.partition(places.rows())[comm.rank()].begin;
  Matrix<Range> extents(places.parts(), 1);
  for (Index at = 0; at < places.parts(); ++at)
    extents(at, 0) = {first_row + places[at].begin, first_row + places[at].end};
  return extents;
}

/// A bucket goes to the rank whose even share of the rows holds its middle. Returns the owners of the
/// buckets, and of their rows.
std::pair<Partition, Partition> deal_buckets(const Comm& comm, std::span<const Range> extents,
                                             Index all_rows) {
  const Partition shares = Partition::even(all_rows, comm.size());
  std::vector<Index> buckets(comm.size(), 0);
  std::vector<Index> rows(comm.size(), 0);
  for (const Range extent : extents) {
    const Index rank = shares.owner(std::min(extent.begin + extent.size() / 2, all_rows - 1));
    ++buckets[rank];
    rows[rank] += extent.size();
  }
  comm.reduce<Index>(buckets, Reduction::kSum);
  comm.reduce<Index>(rows, Reduction::kSum);
  return {Partition::of_sizes(buckets), Partition::of_sizes(rows)};
}

}  // namespace

std::vector<BucketPlace> Bucketed::places_of(const Comm& comm, std::span<const Row> buckets) const {
  const Matrix<Range> rows = RowRoute(comm, bucket_owners, buckets).fetch<Range>(extents);
  std::vector<BucketPlace> places(buckets.size());
  for (Index at = 0; at < rows.rows(); ++at)
    places[at] = {buckets[at], rows(at, 0), centroids.origins_of(buckets[at])};
  return places;
}

std::vector<Row> Bucketed::buckets_of(const Comm& comm, std::span<const Row> rows) const {
  std::vector<Row> buckets(rows.size(), 0);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (!space.owners[comm.rank()].contains(rows[at])) continue;
    const auto extent = std::ranges::upper_bound(extents.values(), Index{rows[at]}, {}, &Range::end);
    buckets[at] = static_cast<Row>(bucket_owners[comm.rank()].begin + (extent - extents.values().begin()));
  }
  comm.merge_disjoint<Row>(buckets);
  return buckets;
}

CentrePlan plan_centres(Index rows, Index cols, Index ranks) {
  // Small buckets waste fewer comparisons, but each visit has a cost of its own, which narrow rows feel more.
  const Index bucket_rows = cols > 128 ? 128 : 192;
  constexpr Index kRowsPerHeldCentre = 6;
  return {divide_up(rows, bucket_rows), static_cast<int>(divide_up(ranks * kRowsPerHeldCentre, bucket_rows))};
}

Matrix<float> rows_in_order(const Comm& comm, const RowSource& source, std::span<const Row> order) {
  if (comm.size() == 1) return source.read(order);
  const Partition owners = comm.partition(std::ssize(order));
  const Buffer<Row> numbers = numbers_of(owners[comm.rank()]);
  const Matrix<Row> places =
      RowRoute(comm, comm.partition(source.rows), order).deliver<Row>(as_column(numbers));
  Matrix<float> moved(std::ssize(order), source.cols);
  Matrix<float> rows;
  for_batches(comm, source, [&](Range batch) {
    source.read(numbers_of(batch), rows);
    RowRoute(comm, owners, places.values().subspan(batch.begin, batch.size())).deliver<float>(rows, moved);
  });
  return moved;
}

Bucketed sort_into_buckets(const Context& context, const RowSource& source, const Metric& metric,
                           std::optional<CentrePlan> plan) {
  const Comm& comm = context.comm;
  const Index all_rows = comm.sum(source.rows);
  Centroids centroids =
      train_centroids(context, source, plan.value_or(plan_centres(all_rows, source.cols, comm.size())));
  Grouped members = group_by_key(comm, centroids.owners(), home_buckets(comm, source, centroids));
  Matrix<Range> extents = extents_of(comm, members.places);
  const auto [bucket_owners, owners] = deal_buckets(comm, extents.values(), all_rows);
  extents = repartition(comm, std::move(extents), bucket_owners);
  Matrix<Row> order =
      repartition(comm, Matrix<Row>(std::move(members.items), members.places.rows(), 1), owners);
  Space space{rows_in_order(comm, source, order.values()), owners, metric};
  return {std::move(space), std::move(order), std::move(centroids), bucket_owners, std::move(extents)};
}

}  // namespace flatland
