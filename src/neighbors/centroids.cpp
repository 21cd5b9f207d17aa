#include "neighbors/centroids.hpp"

#include <algorithm>
#include <cmath>

#include "comm/rows.hpp"
#include "core/fixed_point.hpp"
#include "neighbors/splitting.hpp"

namespace flatland {
namespace {

constexpr Index kSamplesPerCentre = 16;
constexpr int kLloydRounds = 3;

/// Groups of about the square root of the count balance the two steps of a search.
Index largest_group(Index centres) {
  return std::max<Index>(96, std::lround(1.5 * std::sqrt(centres)));
}

/// Moves each centre to the mean of its rows on all ranks.
Matrix<float> lloyd_step(const Comm& comm, Matrix<float> centres, MatrixView<const float> rows,
                         const Nearest& homes) {
  std::vector<std::vector<Row>> members(centres.rows());
  std::vector<Index> counts(centres.rows(), 0);
  std::vector<float> squared_radii(centres.rows(), 0);
  for (Row row = 0; row < rows.rows(); ++row) {
    const Row home = homes.ids(row, 0);
    members[home].push_back(row);
    ++counts[home];
    squared_radii[home] = std::max(squared_radii[home], homes.values(row, 0));
  }
  comm.reduce<Index>(counts, Reduction::kSum);
  comm.reduce<float>(squared_radii, Reduction::kMax);

  Matrix<double> shifts(centres.rows(), centres.cols(), 0.0);
  for_rows(centres.rows(), [&](Index centre) {
    const FixedPoint snap(2 * std::sqrt(double{squared_radii[centre]}));
    const double share = 1 / static_cast<double>(std::max<Index>(counts[centre], 1));
    for (const Row row : members[centre]) {
      for (Index col = 0; col < rows.cols(); ++col) {
        shifts(centre, col) += snap(share * (rows(row, col) - centres(centre, col)));
      }
    }
  });
  comm.reduce(shifts.values(), Reduction::kSum);
  for (Index at = 0; at < centres.size(); ++at) centres.data()[at] += static_cast<float>(shifts.data()[at]);
  return centres;
}

}  // namespace

Centroids::Centroids(const Comm& comm, const Matrix<float>& unordered) {
  const SplitOrder order = order_by_splitting(comm, unordered, largest_group(unordered.rows()));
  centres_ = RowSource::of(unordered).read(order.rows);

  const Partition& groups = order.groups;
  group_centres_ = {groups.parts(), centres_.cols()};
  for_blocks(groups.parts(), 1, [&](Range group) {
    write_mean(centres_, numbers_of(groups[group.begin]), group_centres_.row(group.begin));
  });
  groups_ = std::make_unique<BucketSet>(centres_, groups, numbers_of({0, groups.parts()}));
  all_group_centres_ =
      std::make_unique<BucketSet>(group_centres_, Partition::even(groups.parts(), 1), numbers_of({0, 1}));
}

Centroids Centroids::train(const Context& context, const RowSource& source, Index count) {
  const Partition owners = context.comm.partition(source.rows);
  const Range own = owners[context.comm.rank()];
  const Matrix<float> own_seeds =
      source.read_own(context.random("centres").sample(owners.rows(), count), own);
  Centroids centroids(context.comm,
                      Matrix<float>(context.comm.concatenate(own_seeds.values()), count, source.cols));

  const std::vector<Row> sample = context.random("k-means").sample(owners.rows(), kSamplesPerCentre * count);
  const Matrix<float> rows = source.read_own(sample, own);
  for (int round = 0; round < kLloydRounds; ++round) {
    const Nearest homes = centroids.nearest({rows, rows_within(sample, own)}, 1);
    centroids = Centroids(context.comm, lloyd_step(context.comm, centroids.centres_, rows, homes));
  }
  return centroids;
}

Nearest Centroids::nearest(Queries queries, Index wanted) const {
  queries.estimates_suffice = true;
  const Metric euclidean;
  Nearest found(queries.points.rows(), wanted);
  // Enough groups to hold the wanted centres even if they are the smallest.
  std::vector<Index> sizes;
  for (const BucketSet::Bucket& group : groups_->buckets()) sizes.push_back(group.panel.rows);
  std::ranges::sort(sizes);
  const Index enough = Partition::of_sizes(sizes).owner(wanted - 1) + 1;
  // And enough to look at several centres for each one wanted.
  const Index searched = std::max(enough, 3 + wanted * 12 / largest_group(count()));
  if (searched >= group_centres_.rows()) {
    scan(euclidean, queries, {}, *groups_, found);
  } else {
    Nearest groups(queries.points.rows(), searched);
    scan(euclidean, queries, {}, *all_group_centres_, groups);
    scan(euclidean, queries, groups.ids, *groups_, found);
  }
  return found;
}

}  // namespace flatland
