#include <algorithm>
#include <array>
#include <numeric>

#include "quality/measures.hpp"
#include "quality/ranks.hpp"

namespace flatland::quality {
namespace {

/// The pairs of values that are not tied.
Index ordered_pairs(std::span<const Row> ranks) {
  return std::accumulate(ranks.begin(), ranks.end(), Index{0});
}

/// Counts how many of the ranks so far lie below a rank, from one count for its block and one within that.
class RankCounts {
 public:
  explicit RankCounts(std::size_t ranks)
      : below_block_(ranks / kBlock + 1), within_block_(below_block_.size()) {}

  void add(Row rank) {
    add_beyond(rank / kBlock, below_block_);
    add_beyond(rank % kBlock, within_block_[rank / kBlock]);
  }

  Index below(Row rank) const {
    return below_block_[rank / kBlock] + within_block_[rank / kBlock][rank % kBlock];
  }

 private:
  /// An anchor has at most a thousand partners.
  using Count = std::int16_t;
  static constexpr Row kBlock = 32;

  /// Goes over all counts, which vectors do faster than a branch finds its place.
  static void add_beyond(Row place, std::span<Count> counts) {
    const auto first = static_cast<Count>(place);
    const auto end = static_cast<Count>(counts.size());
    for (Count at = 0; at < end; ++at) counts[at] = static_cast<Count>(counts[at] + (at > first ? 1 : 0));
  }

  std::vector<Count> below_block_;
  std::vector<std::array<Count, kBlock>> within_block_;
};

/// One anchor's partners, as the data ranks them.
struct RankedPartners {
  RankedPartners() = default;
  RankedPartners(std::span<const Row> partners, std::span<const float> distances)
      : ranks(ranks_of(distances)), nearest_first(ranks.size()), triplets(ordered_pairs(ranks_of(partners))) {
    std::vector<Row> ties(ranks.size(), 0);
    for (Row partner = 0; partner < ranks.size(); ++partner) {
      nearest_first[ranks[partner] + ties[ranks[partner]]++] = partner;
    }
  }

  Buffer<Row> ranks;
  Buffer<Row> nearest_first;
  /// A partner that was drawn twice makes none with itself.
  Index triplets = 0;
};

/// The pairs of partners that have the same strict order in the data and on the map.
Index concordant_pairs(const RankedPartners& data, std::span<const Row> map) {
  RankCounts nearer_in_data(map.size());
  Row added = 0;
  Index pairs = 0;
  for (const Row partner : data.nearest_first) {
    while (added < data.ranks[partner]) nearer_in_data.add(map[data.nearest_first[added++]]);
    pairs += nearer_in_data.below(map[partner]);
  }
  return pairs;
}

/// Over all pairs of one anchor's partners. A tie in one space alone counts half.
double share_in_order(const RankedPartners& data, std::span<const Row> map) {
  const Index half_errors = ordered_pairs(data.ranks) + ordered_pairs(map) - 2 * concordant_pairs(data, map);
  return 1 - static_cast<double>(half_errors) / static_cast<double>(2 * std::max<Index>(data.triplets, 1));
}

std::vector<RankedPartners> rank_partners(const Pairs& pairs, const Matrix<float>& distances) {
  constexpr Index kAnchorsInBlock = 64;
  std::vector<RankedPartners> ranked(distances.rows());
  for_blocks(distances.rows(), kAnchorsInBlock, [&](Range anchors) {
    for (Index at = anchors.begin; at < anchors.end; ++at)
      ranked[at] = {pairs.partners.row(at), distances.row(at)};
  });
  return ranked;
}

Score triplet_accuracy(Subject& subject) {
  if (subject.rows() < 3) return undefined("it needs at least 3 rows");
  const Comm& comm = subject.context.comm;
  const Pairs& pairs = subject.pairs();
  const auto& data = subject.reference.once("ranked partners", [&] {
    return rank_partners(pairs, subject.reference.points->distances(comm, pairs));
  });
  const Matrix<float>& map = subject.map.distances(comm, pairs);
  const Buffer<double> shares = shared_terms(comm, map.rows(), [&](Index anchor) {
    return share_in_order(data[anchor], ranks_of(map.row(anchor)));
  });
  return estimate(shares, pairs.complete ? subject.rows() : kEndless);
}

}  // namespace

Measure triplet_accuracy_measure() {
  return {{"triplet_accuracy", Better::kHigher, Needs::kPoints,
           "How often the nearer of two random points is also nearer on the map; chance gives 0.5"},
          triplet_accuracy};
}

}  // namespace flatland::quality
