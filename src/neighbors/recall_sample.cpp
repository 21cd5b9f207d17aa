#include "neighbors/recall_sample.hpp"

#include <algorithm>
#include <ranges>

#include "comm/rows.hpp"

namespace flatland {
namespace {

constexpr Index kRecallSampleRows = 256;
/// A budgeted search promises no recall, so a rougher measure serves.
constexpr Index kBudgetedSampleRows = 128;

}  // namespace

RecallSample::RecallSample(const Context& context, const Bucketed& data, const Searcher& searcher,
                           const SearchGoal& goal)
    : context_(context),
      data_(data),
      goal_(goal),
      rows_(context.random("recall").sample(data.space.owners.rows(),
                                            goal.budgeted ? kBudgetedSampleRows : kRecallSampleRows)),
      points_(
          share_rows<float>(context.comm, data.space.points, data.space.owners[context.comm.rank()], rows_)),
      truth_(searcher.search_shared({points_, rows_, true}, goal.k + 1)) {}

std::vector<RecallSample::TruePair> RecallSample::pairs() const {
  const std::vector<Row> query_buckets = data_.buckets_of(context_.comm, rows_);
  std::vector<TruePair> found;
  for (Index query = 0; query < points_.rows(); ++query) {
    // A neighbour that ties with the first row left out has stand-ins, and need not be found.
    for (Index at = 0; at < goal_.judged() && truth_.values(query, at) < truth_.values(query, goal_.k); ++at)
      found.push_back({query, truth_.ids(query, at), truth_.values(query, at), query_buckets[query]});
  }
  const auto neighbors = found | std::views::transform(&TruePair::neighbor) | std::ranges::to<std::vector>();
  const std::vector<Row> buckets = data_.buckets_of(context_.comm, neighbors);
  for (auto [pair, bucket] : std::views::zip(found, buckets)) pair.neighbor_bucket = bucket;
  return found;
}

double RecallSample::recall_of(const Nearest& nearest) const {
  const Range own = data_.space.owners[context_.comm.rank()];
  const Index k = goal_.k;
  Index found = 0;
  for (Index query = 0; query < points_.rows(); ++query) {
    if (!own.contains(rows_[query])) continue;
    const Index row = rows_[query] - own.begin;
    const auto true_ids = truth_.ids.row(query).first(k);
    for (Index at = 0; at < k; ++at) {
      const bool ties_with_last = nearest.values(row, at) == truth_.values(query, k - 1);
      found += ties_with_last || std::ranges::contains(true_ids, nearest.ids(row, at)) ? 1 : 0;
    }
  }
  return static_cast<double>(context_.comm.sum(found)) / static_cast<double>(points_.rows() * k);
}

}  // namespace flatland
