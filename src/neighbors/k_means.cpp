#include "neighbors/k_means.hpp"

#include <algorithm>
#include <cmath>

#include "comm/grouping.hpp"
#include "comm/rows.hpp"
#include "neighbors/splitting.hpp"

namespace flatland {
namespace {

constexpr Index kSamplesPerCentre = 24;
constexpr int kLloydRounds = 2;

/// Groups of about the square root of the count balance the two steps of a search.
Index largest_group(Index centres) {
  return std::max<Index>(96, std::lround(1.2 * std::sqrt(centres)));
}

/// Collective. Sorts the centres into regions, by the nearest of a few that stand in order.
Grouped regions_of(const Context& context, const Matrix<float>& centres, const Partition& owners,
                   Index count) {
  const Comm& comm = context.comm;
  const Range own = owners[comm.rank()];
  const Matrix<float> drawn =
      share_rows<float>(comm, centres, own, context.random("regions").sample(owners.rows(), count));
  const Partition whole = Partition::even(count, 1);
  const Matrix<float> pivots = RowSource::of(drawn).read(order_by_splitting(drawn, whole, count).rows);
  Nearest nearest(centres.rows(), 1);
  scan({}, {centres, numbers_of(own)}, {}, BucketSet(pivots, bucket_places(whole)), nearest);
  return group_by_key(comm, Partition::even(count, comm.size()), nearest.ids.values());
}

/// Collective. Puts the centres in order and in groups.
Centroids arrange(const Context& context, const Matrix<float>& unordered, const CentrePlan& plan) {
  const Comm& comm = context.comm;
  const Partition owners = comm.partition(unordered.rows());
  const Grouped regions = regions_of(context, unordered, owners, divide_up(plan.count, plan.region_size));
  const Matrix<float> gathered = RowRoute(comm, owners, regions.items).fetch<float>(unordered);
  const SplitOrder order = order_by_splitting(gathered, regions.places, largest_group(plan.count));
  Matrix<float> ordered = RowSource::of(gathered).read(order.rows);

  // By reductions, since few ranks have groups, and each would have to write to all.
  const Partition group_owners = comm.partition(order.groups.parts());
  const Index first_group = group_owners[comm.rank()].begin;
  std::vector<Index> sizes(group_owners.rows(), 0);
  Matrix<float> means(group_owners.rows(), ordered.cols(), 0.0F);
  for (Index group = 0; group < order.groups.parts(); ++group) {
    sizes[first_group + group] = order.groups[group].size();
    write_mean(ordered, numbers_of(order.groups[group]), means.row(first_group + group));
  }
  comm.merge_disjoint<Index>(sizes);
  comm.merge_disjoint(means.values());
  return {comm, repartition(comm, std::move(ordered), Partition::even(plan.count, comm.size())),
          Partition::of_sizes(sizes), std::move(means), plan.team_size};
}

/// Collective. This rank's centres, each moved to the mean of the rows that are nearest to it.
Matrix<float> lloyd_step(const Comm& comm, const Centroids& centroids, const Queries& sample) {
  const Grouped members = group_by_key(comm, centroids.owners(), centroids.nearest(sample, 1).ids.values());
  // One rank has all the rows already, and need not copy them.
  const bool is_alone = comm.size() == 1;
  const Matrix<float> fetched =
      is_alone ? Matrix<float>()
               : RowRoute(comm, comm.partition(sample.points.rows()), members.items).fetch(sample.points);
  const Buffer<Row> rows = is_alone ? members.items : numbers_of({0, fetched.rows()});
  Matrix<float> centres = centroids.own();
  for_blocks(centres.rows(), 32, [&](Range block) {
    for (Index centre = block.begin; centre < block.end; ++centre) {
      const Range places = members.places[centre];
      if (places.size() == 0) continue;
      write_mean(is_alone ? sample.points : fetched.view(),
                 std::span(rows).subspan(places.begin, places.size()), centres.row(centre));
    }
  });
  return centres;
}

}  // namespace

Centroids train_centroids(const Context& context, const RowSource& source, const CentrePlan& plan) {
  const Partition owners = context.comm.partition(source.rows);
  const Range own = owners[context.comm.rank()];
  const std::vector<Row> seeds = context.random("centres").sample(owners.rows(), plan.count, own);
  Centroids centroids = arrange(context, source.read_own(seeds, own), plan);

  const std::vector<Row> sample =
      context.random("k-means").sample(owners.rows(), kSamplesPerCentre * plan.count, own);
  const Matrix<float> rows = source.read_own(sample, own);
  for (int round = 0; round < kLloydRounds; ++round)
    centroids = arrange(context, lloyd_step(context.comm, centroids, {rows, sample}), plan);
  return centroids;
}

}  // namespace flatland
