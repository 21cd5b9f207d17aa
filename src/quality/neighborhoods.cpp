#include "quality/neighborhoods.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "comm/rows.hpp"
#include "quality/query_groups.hpp"

namespace flatland::quality {
namespace {

constexpr Row kScramble = 0x9e3779b1;
constexpr Row kUnscramble = 0x0e8b2f51;
static_assert(kScramble * kUnscramble == 1);

/// Above every real key: the bits of an infinite distance, and all ones.
constexpr std::int64_t kNoKey = 0x7f800000'ffffffff;
constexpr Index kRowsForRanks = 4096;

float distance_in(std::int64_t key) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(key >> 32));
}

/// Those of the rows that this rank holds, counted from its first.
std::vector<Row> own_rows_among(std::span<const Row> rows, Range own) {
  std::vector<Row> local;
  for (const Row row : rows) {
    if (own.contains(row)) local.push_back(static_cast<Row>(row - own.begin));
  }
  return local;
}

}  // namespace

Neighborhoods::Neighborhoods(const Context& context, const Space& space, std::vector<Row> queries, Index k)
    : space_(space), queries_(std::move(queries)), nearest_(std::ssize(queries_), k) {
  const Random ties = context.random("measure ties");
  for (const Row row : queries_) salts_.push_back(static_cast<Row>(ties.at(row).bits()));

  // In each round every rank offers its best remaining row, so the traffic does not grow with the rank count.
  const Matrix<Key> own = nearest_own_rows(context.comm);
  std::vector<Index> taken(queries_.size(), 0);
  std::vector<Key> best(queries_.size());
  for (Index round = 0; round < k; ++round) {
    for (Index query = 0; query < own.rows(); ++query) best[query] = own(query, taken[query]);
    context.comm.reduce<Key>(best, Reduction::kMin);
    for (Index query = 0; query < own.rows(); ++query) {
      nearest_(query, round) = best[query];
      if (best[query] == own(query, taken[query])) ++taken[query];
    }
  }
}

Neighborhoods::Key Neighborhoods::key_of(Index query, Index row, float distance) const {
  const Row scrambled = (static_cast<Row>(row) ^ salts_[query]) * kScramble;
  return (Key{std::bit_cast<std::uint32_t>(distance)} << 32) | scrambled;
}

Row Neighborhoods::row_of(Index query, Key key) const {
  return (static_cast<Row>(key) * kUnscramble) ^ salts_[query];
}

Matrix<Neighborhoods::Key> Neighborhoods::nearest_own_rows(const Comm& comm) const {
  const Range own = space_.owners[comm.rank()];
  const std::unique_ptr<BucketSet> coded = GroupScan::code_rows(space_);
  const Buffer<Row> rows = numbers_of({0, coded ? 0 : own.size()});
  Matrix<Key> heaps(nearest_.rows(), nearest_.cols(), kNoKey);
  for_query_groups(comm, space_, queries_, [&](const QueryGroup& group) {
    GroupScan scan(space_, group);
    const auto offer = [&](Index query, Row row, float distance) {
      const std::span<Key> heap = heaps.row(query);
      const Key key = key_of(query, own.begin + row, distance);
      if (key >= heap.front() || own.begin + row == queries_[query]) return;
      std::pop_heap(heap.begin(), heap.end());
      heap.back() = key;
      std::push_heap(heap.begin(), heap.end());
      scan.set_limit(query, distance_in(heap.front()));
    };
    coded ? scan.run(*coded, offer) : scan.run(rows, offer);
    for (Index query = group.places.begin; query < group.places.end; ++query)
      std::ranges::sort(heaps.row(query));
  });
  return heaps;
}

Matrix<Neighborhoods::Key> Neighborhoods::keys_here(const Comm& comm, const Neighborhoods& other) const {
  const Range own = space_.owners[comm.rank()];
  Matrix<Key> keys(nearest_.rows(), nearest_.cols(), 0);
  for_query_groups(comm, space_, queries_, [&](const QueryGroup& group) {
    for (Index query = group.places.begin; query < group.places.end; ++query) {
      std::vector<Row> rows;
      for (const Key key : other.nearest_.row(query)) rows.push_back(other.row_of(query, key));
      // The same kernel as in the search, so that a pair has the same key.
      GroupScan scan(space_, {{query, query + 1}, group.values.slice(query - group.places.begin, 1)});
      scan.run(own_rows_among(rows, own), [&](Index /*query*/, Row row, float distance) {
        keys(query, std::ranges::find(rows, own.begin + row) - rows.begin()) =
            key_of(query, own.begin + row, distance);
      });
    }
  });
  comm.merge_disjoint(keys.values());
  for_rows(keys.rows(), [&](Index query) { std::ranges::sort(keys.row(query)); });
  return keys;
}

std::vector<double> Neighborhoods::shares_kept(const Comm& comm, const Neighborhoods& other) const {
  const Matrix<Key> keys = keys_here(comm, other);
  std::vector<double> shares(keys.rows());
  for (Index query = 0; query < keys.rows(); ++query) {
    const auto is_near = [&](Key key) { return distance_in(key) <= distance_in(kth(query)); };
    shares[query] = static_cast<double>(std::ranges::count_if(keys.row(query), is_near)) / keys.cols();
  }
  return shares;
}

std::vector<double> Neighborhoods::rank_scores(const Context& context, const Neighborhoods& other,
                                               Ties ties) const {
  const Range own = space_.owners[context.comm.rank()];
  const Index rows = space_.owners.rows();
  const Index counted = nearest_.rows() == rows ? rows : std::min(rows, kRowsForRanks);
  Matrix<Key> keys = keys_here(context.comm, other);
  if (ties == Ties::kFirst) {
    for (Key& key : keys.values()) key -= static_cast<Row>(key);
  }
  const auto keys_beyond = [&](Index query, Key key) {
    return keys.row(query).end() - std::ranges::upper_bound(keys.row(query), key);
  };

  // A row that lies between the k-th neighbour and a key adds one to that key's rank.
  std::vector<Index> between(keys.rows(), 0);
  for_query_groups(context.comm, space_, queries_, [&](const QueryGroup& group) {
    GroupScan scan(space_, group);
    for (Index query = group.places.begin; query < group.places.end; ++query) {
      scan.set_limit(query, distance_in(keys.row(query).back()));
    }
    const std::vector<Row> sample =
        context.random("ranked rows").at(group.places.begin).sample(rows, counted);
    scan.run(own_rows_among(sample, own), [&](Index query, Row row, float distance) {
      const Key key = key_of(query, own.begin + row, distance);
      if (key > kth(query) && own.begin + row != queries_[query]) between[query] += keys_beyond(query, key);
    });
  });
  context.comm.reduce<Index>(between, Reduction::kSum);

  const auto k = static_cast<double>(keys.cols());
  const double worst = k * (2 * static_cast<double>(rows) - 3 * k - 1) / 2;
  const double rows_per_counted = static_cast<double>(rows) / static_cast<double>(counted);
  std::vector<double> scores(keys.rows());
  for (Index query = 0; query < keys.rows(); ++query) {
    const auto outside = static_cast<double>(keys_beyond(query, kth(query)));
    scores[query] = 1 - (outside + rows_per_counted * static_cast<double>(between[query])) / worst;
  }
  return scores;
}

}  // namespace flatland::quality
