#pragma once

#include <memory>

#include "comm/context.hpp"
#include "neighbors/scan.hpp"

namespace flatland {

/// The buckets' centres. Near ones have near numbers and form groups, so that finding a row's nearest centres
/// does not take a comparison with them all.
///
/// Every rank knows the groups' means, whose number is about the square root of the centres'. The centres
/// themselves are dealt to teams of ranks, each of which holds them all, and a query goes to those in its
/// team that hold its nearest groups.
class Centroids {
 public:
  /// Collective. `own` are this rank's share of the centres, and `groups` cuts all of them.
  Centroids(const Comm& comm, Matrix<float> own, Partition groups, Matrix<float> group_means, int team_size);

  Index count() const { return groups_.rows(); }
  const Matrix<float>& own() const { return own_; }
  const Partition& owners() const { return owners_; }

  std::span<const float> overall_mean() const { return overall_mean_; }

  /// The mean of all centres, and that of this one's group.
  std::array<const float*, 2> origins_of(Row centre) const {
    return {overall_mean_.data(), &group_means_(groups_.owner(centre), 0)};
  }

  bool are_all_here() const { return team_size_ == 1; }

  /// Collective, unless all centres are here.
  Nearest nearest(Queries queries, Index wanted) const;

 private:
  ProbeRule groups_to_search(Index wanted) const;
  int holder_of(Row group) const;
  void ask_team(const Queries& queries, Probes groups, Nearest& found) const;

  Comm comm_;
  int team_size_;
  Matrix<float> own_;
  Partition owners_;
  Partition groups_;
  Partition groups_by_size_;
  Matrix<float> group_means_;
  Buffer<float> overall_mean_;
  Matrix<float> held_;
  std::unique_ptr<BucketSet> held_groups_;
  std::unique_ptr<BucketSet> all_group_means_;
};

}  // namespace flatland
