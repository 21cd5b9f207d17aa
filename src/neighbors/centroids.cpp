#include "neighbors/centroids.hpp"

#include <algorithm>

#include "comm/errand.hpp"
#include "comm/rows.hpp"
#include "neighbors/splitting.hpp"

namespace flatland {
namespace {

Partition smallest_first(const Partition& parts) {
  std::vector<Index> sizes(parts.parts());
  for (Index part = 0; part < parts.parts(); ++part) sizes[part] = parts[part].size();
  std::ranges::sort(sizes);
  return Partition::of_sizes(sizes);
}

}  // namespace

Centroids::Centroids(const Comm& comm, Matrix<float> own, Partition groups, Matrix<float> group_means,
                     int team_size)
    : comm_(comm),
      team_size_(team_size),
      own_(std::move(own)),
      owners_(comm.partition(own_.rows())),
      groups_(std::move(groups)),
      groups_by_size_(smallest_first(groups_)),
      group_means_(std::move(group_means)),
      overall_mean_(own_.cols()) {
  write_mean(group_means_, numbers_of({0, groups_.parts()}), overall_mean_);
  std::vector<BucketPlace> places = bucket_places(groups_);
  std::erase_if(places, [&](const BucketPlace& place) { return holder_of(place.number) != comm.rank(); });
  for (BucketPlace& place : places) place.origins = {overall_mean_.data(), nullptr};
  held_ = fetch_buckets(comm, own_, owners_, places);
  held_groups_ = std::make_unique<BucketSet>(held_, places);
  const BucketPlace all_means{0, {0, groups_.parts()}, {overall_mean_.data(), nullptr}};
  all_group_means_ = std::make_unique<BucketSet>(group_means_, std::span(&all_means, 1));
}

int Centroids::holder_of(Row group) const {
  const int holder = comm_.rank() / team_size_ * team_size_ + static_cast<int>(group % team_size_);
  // A last team that is short of ranks turns to the one before.
  return holder < comm_.size() ? holder : holder - team_size_;
}

ProbeRule Centroids::groups_to_search(Index wanted) const {
  // Enough to hold the wanted centres even if they are the smallest.
  const Index enough = groups_by_size_.owner(wanted - 1) + 1;
  // And enough to look at several centres for each one wanted. Rows that want many have little structure,
  // and with few groups their map would show those as lobes.
  const Index looked_at = wanted * std::clamp<Index>(wanted, 24, 64);
  const Index largest = groups_by_size_[groups_.parts() - 1].size();
  const Index least = std::max<Index>(enough, 3);
  // Where the data has clusters, most of those groups are plainly too far.
  constexpr float kMostRemote = 0.4F;
  return {std::min(groups_.parts(), std::max(least, 3 + looked_at / largest)), least, kMostRemote};
}

Nearest Centroids::nearest(Queries queries, Index wanted) const {
  queries.among_candidates = false;
  queries.estimates_suffice = true;
  const ProbeRule rule = groups_to_search(wanted);
  Nearest groups(queries.points.rows(), rule.listed);
  Nearest found(queries.points.rows(), wanted);
  scan_in_two_steps(queries, *all_group_means_, rule, groups, *held_groups_, found);
  if (team_size_ > 1) ask_team(queries, groups.ids, found);
  return found;
}

void Centroids::ask_team(const Queries& queries, Probes groups, Nearest& found) const {
  std::vector<std::vector<Row>> by_holder(comm_.size());
  for (Row query = 0; query < groups.rows(); ++query) {
    for (const Row group : groups.row(query)) {
      if (group == kNoBucket) break;
      std::vector<Row>& list = by_holder[holder_of(group)];
      if (list.empty() || list.back() != query) list.push_back(query);
    }
  }
  by_holder[comm_.rank()].clear();
  const Errand errand(comm_, by_holder);
  const Matrix<float> points = errand.send(queries.points);
  const Matrix<Row> ids = errand.send(as_column(queries.ids));
  Nearest answers(points.rows(), found.ids.cols());
  scan({}, {points, ids.values(), false, true}, errand.send(groups), *held_groups_, answers);

  const Matrix<Row> centres = errand.answer<Row>(answers.ids);
  const Matrix<float> values = errand.answer<float>(answers.values);
  ListMerger merger(found.ids.cols());
  for (Index at = 0; at < centres.rows(); ++at) {
    const Row query = errand.rows()[at];
    merger.merge(queries.ids[query], centres.row(at), values.row(at), found, query);
  }
}

}  // namespace flatland
