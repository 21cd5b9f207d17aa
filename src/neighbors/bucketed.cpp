#include "neighbors/bucketed.hpp"

#include <algorithm>

#include "comm/grouping.hpp"
#include "comm/handover.hpp"
#include "comm/rows.hpp"
#include "neighbors/reorder.hpp"

namespace flatland {
namespace {

Nearest nearest_centres(const Context& context, const RowSource& source, const Centroids& centroids,
                        Index count) {
  const Comm& comm = context.comm;
  const Index first_row = comm.partition(source.rows)[comm.rank()].begin;
  const auto ids_of = [&](Range rows) { return numbers_of({first_row + rows.begin, first_row + rows.end}); };
  Nearest all(source.rows, count);
  const auto assign = [&](Range batch, MatrixView<const float> rows) {
    const Nearest some = centroids.nearest({rows, ids_of(batch)}, count);
    std::ranges::copy(some.ids.values(), all.ids.data() + batch.begin * count);
    std::ranges::copy(some.values.values(), all.values.data() + batch.begin * count);
  };
  if (!centroids.are_all_here()) {
    source.for_batches(comm, assign);
    return all;
  }

  Matrix<float> values;
  const auto read_and_assign = [&](Range batch) {
    source.read(numbers_of(batch), values);
    assign(batch, values);
  };
  const RaceResult result = race(context, {0, source.rows}, source.rows_in_batch(), read_and_assign);
  const Handover handover(comm, result, Handover::most_rows(comm, source.rows));
  const Matrix<float> guests = handover.send<float>(source.read(handover.given()));
  const Buffer<Row> given_ids = ids_of(handover.given());
  const Matrix<Row> guest_ids = handover.send(as_column(given_ids));
  for_pieces(handover.kept(), source.rows_in_batch(), read_and_assign);
  const Nearest answers = centroids.nearest({guests, guest_ids.values()}, count);
  handover.answer<Row>(answers.ids, all.ids);
  handover.answer<float>(answers.values, all.values);
  return all;
}

Nearest lists_in_order(const Comm& comm, const Nearest& lists, std::span<const Row> order) {
  const RowRoute route(comm, comm.partition(lists.ids.rows()), order);
  return {route.fetch<Row>(lists.ids), route.fetch<float>(lists.values)};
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
  const bool is_wide = cols > 128;
  const Index bucket_rows = is_wide ? 128 : 192;
  constexpr Index kRowsPerHeldCentre = 6;
  // For narrow rows the lists would take more memory than they save time.
  constexpr Index kKeptCentres = 20;
  return {.count = divide_up(rows, bucket_rows),
          .team_size = static_cast<int>(divide_up(ranks * kRowsPerHeldCentre, bucket_rows)),
          .kept = is_wide ? kKeptCentres : 0};
}

Bucketed sort_into_buckets(const Context& context, const RowSource& source, const Metric& metric,
                           std::optional<CentrePlan> plan) {
  const Comm& comm = context.comm;
  const Index all_rows = comm.sum(source.rows);
  if (!plan) plan = plan_centres(all_rows, source.cols, comm.size());
  Centroids centroids = train_centroids(context, source, *plan);
  Nearest near =
      nearest_centres(context, source, centroids, std::clamp<Index>(plan->kept, 1, centroids.count()));
  Grouped members = group_by_key(comm, centroids.owners(), first_columns(near.ids, 1));
  Matrix<Range> extents = extents_of(comm, members.places);
  const auto [bucket_owners, owners] = deal_buckets(comm, extents.values(), all_rows);
  extents = repartition(comm, std::move(extents), bucket_owners);
  Matrix<Row> order =
      repartition(comm, Matrix<Row>(std::move(members.items), members.places.rows(), 1), owners);
  near = plan->kept > 0 ? lists_in_order(comm, near, order.values()) : Nearest(0, 0);
  Space space{rows_in_order(comm, source, order.values()), owners, metric};
  return {std::move(space), std::move(order),   std::move(centroids),
          bucket_owners,    std::move(extents), std::move(near)};
}

}  // namespace flatland
