#include "layout/relief.hpp"

#include <numeric>

#include "core/transfers.hpp"

namespace flatland {
namespace {

/// With fewer on each rank, an epoch is too short to gain.
constexpr Index kFewestRows = 16'384;

}  // namespace

Relief::Relief(const Context& context, const Partition& owners, Index dims, const Objective& objective)
    : field_(dynamic_cast<const FieldTerm*>(objective.terms.back().get())) {
  if (field_ == nullptr || !context.evens_out || owners.rows() < kFewestRows * owners.parts()) return;
  // Over a network, a row's journey could take longer than its field.
  node_ = context.comm.node();
  for (const Index rank : node_->all_gather(context.comm.rank())) members_.push_back({owners[rank]});
  plan();
  // Pages that stay unused take no memory.
  for (Matrix<float>* rows : {&guests_, &guest_fields_, &given_fields_, &given_forces_})
    *rows = {owners[context.comm.rank()].size(), dims};
}

MatrixView<float> Relief::begin(const Epoch& epoch) {
  if (!node_) return {};
  node_->all_to_all(epoch.own.data(), given_, guests_.data(), taken_, guests_.cols());
  began_ = std::chrono::steady_clock::now();
  return given_forces_.view().slice(0, given_.rows());
}

void Relief::finish(const Epoch& epoch) {
  if (!node_) return;
  evaluate_guests(epoch);
  const std::vector<Index> busy_times =
      node_->all_gather((std::chrono::steady_clock::now() - began_).count());
  node_->all_to_all(guest_fields_.data(), taken_, given_fields_.data(), given_, guests_.cols());
  for_windows(given_.rows(), [&](Range window) {
    field_->add_field(window, given_fields_.view().slice(window.begin, window.size()),
                      given_forces_.view().slice(window.begin, window.size()));
  });
  adjust_surpluses(busy_times);
  plan();
}

void Relief::evaluate_guests(const Epoch& epoch) {
  for (Index giver = 0; giver < taken_.parts(); ++giver) {
    const Range places = taken_[giver];
    Epoch theirs = epoch;
    theirs.own_rows = {first_guests_[giver], first_guests_[giver] + places.size()};
    theirs.own = guests_.view().slice(places.begin, places.size());
    for_windows(places.size(), [&](Range window) {
      field_->write_field(theirs, window,
                          guest_fields_.view().slice(places.begin + window.begin, window.size()));
    });
  }
}

void Relief::adjust_surpluses(std::span<const Index> busy_times) {
  // A field is a fifth to two thirds of an epoch, so this closes a third or more of a gap, and never
  // overshoots.
  constexpr double kGain = 1.5;
  // A rank that was interrupted once is not slow.
  constexpr double kMostLag = 0.1;
  const auto total = static_cast<double>(std::reduce(busy_times.begin(), busy_times.end()));
  const double mean = std::max(1.0, total / static_cast<double>(members_.size()));
  double drift = 0;
  for (std::size_t at = 0; at < members_.size(); ++at) {
    const double lag = std::clamp(static_cast<double>(busy_times[at]) / mean - 1, -kMostLag, kMostLag);
    members_[at].surplus += kGain * lag * members_[at].windows();
    drift += members_[at].surplus / static_cast<double>(members_.size());
  }
  for (Member& member : members_)
    member.surplus = std::clamp(member.surplus - drift, -member.windows(), member.windows());
}

void Relief::plan() {
  std::vector<Index> surpluses;
  for (const Member& member : members_) surpluses.push_back(static_cast<Index>(member.surplus) * kWindowRows);
  const Transfers transfers(surpluses);
  std::vector<Index> given;
  std::vector<Index> taken;
  first_guests_.clear();
  for (int other = 0; other < node_->size(); ++other) {
    given.push_back(transfers.between(node_->rank(), other).size());
    const Range guests = transfers.between(other, node_->rank());
    taken.push_back(guests.size());
    first_guests_.push_back(members_[other].rows.begin + guests.begin);
  }
  given_ = Partition::of_sizes(given);
  taken_ = Partition::of_sizes(taken);
}

}  // namespace flatland
