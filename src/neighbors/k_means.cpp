#include "neighbors/k_means.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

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
  return group_by_key(comm, Partition::even(count, comm.size()), nearest.ids);
}

/// Collective. Puts the centres in order and in groups.
Centroids arrange(const Context& context, const Matrix<float>& unordered, const CentrePlan& plan) {
  const Comm& comm = context.comm;
  const Partition owners = comm.partition(unordered.rows());
  const Grouped regions = regions_of(context, unordered, owners, divide_up(owners.rows(), plan.region_size));
  const Matrix<float> gathered = RowRoute(comm, owners, regions.items).fetch<float>(unordered);
  const SplitOrder order = order_by_splitting(gathered, regions.places, largest_group(owners.rows()));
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
  return {comm, repartition(comm, std::move(ordered), Partition::even(owners.rows(), comm.size())),
          Partition::of_sizes(sizes), std::move(means), plan.team_size};
}

/// Appends the pieces of a centre's members that each get a centre of their own. In many dimensions a few
/// central buckets would grow large and be visited by all, so crowds are split and stragglers left out.
void add_even_pieces(MatrixView<const float> points, std::span<Row> members, double usual_size,
                     std::vector<std::span<Row>>& pieces) {
  constexpr double kSmallest = 0.3;
  constexpr double kLargest = 1.8;
  const auto size = static_cast<double>(members.size());
  if (size <= kLargest * usual_size) {
    if (size > kSmallest * usual_size) pieces.push_back(members);
    return;
  }
  const Index side = split_in_two(points, members);
  add_even_pieces(points, members.first(side), usual_size, pieces);
  add_even_pieces(points, members.subspan(side), usual_size, pieces);
}

Matrix<float> even_means(MatrixView<const float> points, std::span<Row> members, const Partition& places,
                         double usual_size) {
  std::vector<std::vector<std::span<Row>>> by_centre(places.parts());
  for_blocks(places.parts(), 8, [&](Range block) {
    for (Index at = block.begin; at < block.end; ++at)
      add_even_pieces(points, members.subspan(places[at].begin, places[at].size()), usual_size,
                      by_centre[at]);
  });
  const auto pieces = by_centre | std::views::join | std::ranges::to<std::vector>();
  Matrix<float> means(std::ssize(pieces), points.cols());
  for_blocks(means.rows(), 32, [&](Range block) {
    for (Index at = block.begin; at < block.end; ++at) write_mean(points, pieces[at], means.row(at));
  });
  return means;
}

/// Collective. The means of the rows that are nearest to this rank's centres.
Matrix<float> lloyd_step(const Comm& comm, const Centroids& centroids, const Queries& sample,
                         double usual_size) {
  Grouped members = group_by_key(comm, centroids.owners(), centroids.nearest(sample, 1).ids);
  // One rank has all the rows already, and need not copy them.
  if (comm.size() == 1) return even_means(sample.points, members.items, members.places, usual_size);
  const Matrix<float> fetched =
      RowRoute(comm, comm.partition(sample.points.rows()), members.items).fetch(sample.points);
  Buffer<Row> rows = numbers_of({0, fetched.rows()});
  return even_means(fetched, rows, members.places, usual_size);
}

}  // namespace

Centroids train_centroids(const Context& context, const RowSource& source, const CentrePlan& plan) {
  const Partition owners = context.comm.partition(source.rows);
  const Range own = owners[context.comm.rank()];
  const std::vector<Row> seeds = context.random("centres").sample(owners.rows(), plan.count, own);
  Centroids centroids = arrange(context, source.read_own(seeds, own), plan);

  const Index sample_size = std::min(owners.rows(), kSamplesPerCentre * plan.count);
  const std::vector<Row> sample = context.random("k-means").sample(owners.rows(), sample_size, own);
  const Matrix<float> rows = source.read_own(sample, own);
  const double usual_size = static_cast<double>(sample_size) / static_cast<double>(plan.count);
  for (int round = 0; round < kLloydRounds; ++round)
    centroids = arrange(context, lloyd_step(context.comm, centroids, {rows, sample}, usual_size), plan);
  return centroids;
}

}  // namespace flatland
