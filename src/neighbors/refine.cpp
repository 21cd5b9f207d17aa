#include "neighbors/refine.hpp"

#include <algorithm>
#include <compare>

#include "comm/rows.hpp"

namespace flatland {
namespace {

/// `from` asks for a place in the list of `to`.
struct Offer {
  float value;
  Row from;
  Row to;

  auto operator<=>(const Offer&) const = default;
};

using OfferBins = std::vector<std::vector<Offer>>;

constexpr Index kRowsInBin = 1024;

/// Moves one bin of every thread to `joined`.
void move_bin(PerThread<OfferBins>& bins, Index bin, std::vector<Offer>& joined) {
  bins.for_each([&](OfferBins& of_thread) {
    joined.insert(joined.end(), of_thread[bin].begin(), of_thread[bin].end());
    of_thread[bin] = std::vector<Offer>();
  });
}

/// The offers that better a list of this rank, binned by that list.
PerThread<OfferBins> useful_offers(const Comm& comm, const Partition& owners, Index judged,
                                   const Nearest& nearest) {
  const Range own = owners[comm.rank()];
  Buffer<float> limits(own.size());
  for_rows(own.size(), [&](Index row) { limits[row] = nearest.values(row, judged - 1); });
  PerThread<OfferBins> useful(OfferBins(divide_up(own.size(), kRowsInBin)));
  const auto consider = [&](const Offer& offer) {
    const Index row = offer.to - own.begin;
    if (offer.value < limits[row] && !nearest.holds(row, offer.from))
      useful.local()[row / kRowsInBin].push_back(offer);
  };
  PerThread<Buffer<Offer>> hopeful{Buffer<Offer>(nearest.ids.cols())};
  const auto sift = [&](Index row, OfferBins& leaving) {
    // A branch on the limit would be mispredicted, and the lists to look into are far apart.
    Offer* next = hopeful.local().data();
    for (Index at = 0; at < nearest.ids.cols(); ++at) {
      *next = {nearest.values(row, at), static_cast<Row>(own.begin + row), nearest.ids(row, at)};
      if (own.contains(next->to)) {
        next += next->value < limits[next->to - own.begin] ? 1 : 0;
      } else {
        leaving[owners.owner(next->to)].push_back(*next);
      }
    }
    const std::span offers(hopeful.local().data(), next);
    for (const Offer& offer : offers) __builtin_prefetch(&nearest.ids(offer.to - own.begin, 0));
    std::ranges::for_each(offers, consider);
  };
  // In parts, as nearly all offers may be for other ranks.
  const Partition parts = Partition::even(own.size(), 8);
  for (Index part = 0; part < parts.parts(); ++part) {
    PerThread<OfferBins> leaving(OfferBins(comm.size()));
    for_rows(parts[part].size(), [&](Index place) { sift(parts[part].begin + place, leaving.local()); });
    OfferBins by_rank(comm.size());
    for (int rank = 0; rank < comm.size(); ++rank) move_bin(leaving, rank, by_rank[rank]);
    const Buffer<Offer> arriving = comm.all_to_all(by_rank);
    for_rows(std::ssize(arriving), [&](Index at) { consider(arriving[at]); });
  }
  return useful;
}

void insert(const Offer& offer, std::span<Row> ids, std::span<float> values) {
  const Index place = std::ranges::upper_bound(values, offer.value) - values.begin();
  if (place == std::ssize(values)) return;
  std::shift_right(ids.begin() + place, ids.end(), 1);
  std::shift_right(values.begin() + place, values.end(), 1);
  ids[place] = offer.from;
  values[place] = offer.value;
}

/// One thread's measuring of candidates, some of whose rows came from other ranks.
class Measurer {
 public:
  Measurer(const Space& space, Range own, Index k)
      : space_(space),
        own_(own),
        k_(k),
        ids_(Shortlist::capacity(k)),
        values_(ids_.size()),
        sort_space_(2 * ids_.size()) {}

  /// The rows of the other ranks' candidates follow each other in `remote`, from `first_remote` on.
  void keep_nearest(Index row, std::span<const Row> candidates, MatrixView<const float> remote,
                    Index first_remote, Nearest& nearest) {
    Shortlist list(static_cast<Row>(own_.begin + row), k_, ids_.data(), values_.data());
    for (const bool is_own : {true, false}) {
      chosen_.clear();
      places_.clear();
      for (const Row id : candidates) {
        if (own_.contains(id) != is_own) continue;
        places_.push_back(static_cast<Row>(is_own ? id - own_.begin : first_remote + std::ssize(chosen_)));
        chosen_.push_back(id);
      }
      measured_.resize(chosen_.size());
      distances(space_.metric.kernel, space_.points.row(row), is_own ? space_.points.view() : remote, places_,
                measured_.data());
      for (std::size_t at = 0; at < chosen_.size(); ++at)
        list.offer(1, sort_space_,
                   [&](Index /*first*/) { return Shortlist::Candidate{chosen_[at], measured_[at]}; });
    }
    list.finish(nearest.ids.row(row), nearest.values.row(row), sort_space_);
  }

 private:
  const Space& space_;
  Range own_;
  Index k_;
  Buffer<Row> ids_;
  Buffer<float> values_;
  Shortlist::SortSpace sort_space_;
  std::vector<Row> chosen_;
  std::vector<Row> places_;
  std::vector<float> measured_;
};

}  // namespace

void add_reverse_edges(const Comm& comm, const Partition& owners, Index judged, Nearest& nearest) {
  const Range own = owners[comm.rank()];
  PerThread<OfferBins> useful = useful_offers(comm, owners, judged, nearest);
  for_blocks(own.size(), kRowsInBin, [&](Range block) {
    std::vector<Offer> offers;
    move_bin(useful, block.begin / kRowsInBin, offers);
    // Ties must not go by the order of arrival.
    std::ranges::sort(offers, std::less());
    for (const Offer& offer : offers)
      insert(offer, nearest.ids.row(offer.to - own.begin), nearest.values.row(offer.to - own.begin));
  });
}

Nearest first_of(Nearest nearest, Index k) {
  if (nearest.ids.cols() == k) return nearest;
  return {first_columns(nearest.ids, k), first_columns(nearest.values, k)};
}

Nearest nearest_by_true_distance(const Comm& comm, const Space& space, const Nearest& candidates, Index k) {
  const Range own = space.owners[comm.rank()];
  // Estimates are seldom so far off as to hide a neighbour behind these.
  const Index measured = std::min(candidates.ids.cols(), k + k / 6 + 1);
  Nearest nearest(own.size(), k);
  PerThread<Measurer> measurers(Measurer(space, own, k));
  // A batch borrows at most as many rows as half the rank's own.
  const Partition batches = Partition::even(own.size(), comm.size() == 1 ? 1 : 2 * measured);
  for (Index batch = 0; batch < batches.parts(); ++batch) {
    const Range rows = batches[batch];
    std::vector<Row> remote_ids;
    std::vector<Index> first_remote;
    for (Index row = rows.begin; row < rows.end; ++row) {
      first_remote.push_back(std::ssize(remote_ids));
      std::ranges::copy_if(candidates.ids.row(row).first(measured), std::back_inserter(remote_ids),
                           [&](Row id) { return !own.contains(id); });
    }
    const Matrix<float> remote = RowRoute(comm, space.owners, remote_ids).fetch<float>(space.points);
    for_blocks(rows.size(), 128, [&](Range block) {
      for (Index at = block.begin; at < block.end; ++at) {
        const Index row = rows.begin + at;
        measurers.local().keep_nearest(row, candidates.ids.row(row).first(measured), remote, first_remote[at],
                                       nearest);
      }
    });
  }
  return nearest;
}

}  // namespace flatland
