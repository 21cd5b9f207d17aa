#include "neighbors/recall_sample.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "comm/rows.hpp"

namespace flatland {
namespace {

constexpr Index kRecallSampleRows = 256;
/// A budgeted search promises no recall, so a rougher measure serves.
constexpr Index kBudgetedSampleRows = 128;
/// A budgeted search compares a row with this many others for each doubling of the rows. With a quarter of
/// that, UMAP draws the buckets of pure noise as clusters.
constexpr double kComparisonsPerDoubling = 400;
/// Up to this many probes for each neighbour and doubling, it aims at the full recall. The aim then falls,
/// over three quarters as many again, to a fair recall that gives as good a map.
constexpr double kCheapProbes = 1.0 / 56;
constexpr double kFairRecall = 0.91;
/// Longer lists cost about as much as this many probes times columns.
constexpr Index kWorkOfReturns = 700;

}  // namespace

RecallSample::RecallSample(const Context& context, const Bucketed& data, const Searcher& searcher,
                           const SearchGoal& goal)
    : context_(context),
      data_(data),
      searcher_(searcher),
      goal_(goal),
      rows_(context.random("recall").sample(data.space.owners.rows(),
                                            goal.budgeted ? kBudgetedSampleRows : kRecallSampleRows)),
      points_(
          share_rows<float>(context.comm, data.space.points, data.space.owners[context.comm.rank()], rows_)),
      buckets_(data.buckets_of(context.comm, rows_)),
      truth_(searcher.search_shared({points_, rows_, true}, goal.k + 1)) {
  for (Index query = 0; query < points_.rows(); ++query) {
    // A neighbour that ties with the first row left out has stand-ins, and need not be found.
    for (Index at = 0; at < goal.judged() && truth_.values(query, at) < truth_.values(query, goal.k); ++at) {
      pairs_.push_back({query, truth_.ids(query, at), truth_.values(query, at)});
    }
  }
  const auto neighbors = pairs_ | std::views::transform(&TruePair::neighbor) | std::ranges::to<std::vector>();
  neighbor_buckets_ = data.buckets_of(context.comm, neighbors);
}

Index RecallSample::buckets_holding(double rows) const {
  return static_cast<Index>(
      std::ceil(rows * data_.centroids.count() / static_cast<double>(data_.space.owners.rows())));
}

Index RecallSample::least_probes() const {
  return buckets_holding(4.0 * goal_.k) + 1;
}

double RecallSample::recall_wanted(Index probes) const {
  if (!goal_.budgeted) return goal_.recall;
  const double cheap = kCheapProbes * static_cast<double>(goal_.k) * std::log2(data_.space.owners.rows());
  const double excess = (static_cast<double>(probes) - cheap) / (0.75 * cheap);
  return std::lerp(goal_.recall, kFairRecall, std::clamp(excess, 0.0, 1.0));
}

Index RecallSample::one_way_probes() const {
  const Index buckets = data_.centroids.count();
  const Index budget = std::max(
      2 * least_probes(), buckets_holding(kComparisonsPerDoubling * std::log2(data_.space.owners.rows())));
  // Past half of the buckets, choosing them saves less than it costs.
  const Index most = std::min(buckets / 2, goal_.budgeted ? budget : buckets);
  if (goal_.recall >= 1 || least_probes() > most) return buckets;
  return fewest_probes({least_probes(), most + 1}, {})
      .value_or(goal_.budgeted && most == budget ? budget : buckets);
}

SearchPlan RecallSample::plan() const {
  const Index one_way = one_way_probes();
  const Index least = std::max(least_probes(), one_way / 3);
  // Long lists are of estimates. Where true distances are wanted, that spares measuring the near misses.
  const Index spared_probes = goal_.budgeted ? 0 : 1;
  const auto is_worth_returns = [&](Index probes) {
    return (one_way + spared_probes - probes) * points_.cols() >= kWorkOfReturns;
  };
  if (!is_worth_returns(least) || one_way == data_.centroids.count()) return {one_way};
  const Index listed = std::max(goal_.k, 3 * goal_.judged());
  const Returns returns = returns_past(least, listed);
  const std::optional<Index> probes = fewest_probes({least, one_way}, returns);
  if (probes) return is_worth_returns(*probes) ? SearchPlan{*probes, listed} : SearchPlan{one_way};
  // A search that its budget stops short of the goal still gains by the returns.
  const bool falls_short = recall_by_probes(one_way, {}).back() < recall_wanted(one_way);
  return {one_way, goal_.budgeted && falls_short ? listed : 0};
}

std::optional<Index> RecallSample::fewest_probes(Range tried, const Returns& returns) const {
  std::vector<double> recalls;
  for (Index probes = tried.begin; probes < tried.end; ++probes) {
    // Long lists of buckets are costly, and seldom needed.
    constexpr Index kShortList = 64;
    if (probes > std::ssize(recalls))
      recalls = recall_by_probes(std::min(tried.end - 1, std::max(kShortList, 4 * probes)), returns);
    if (recalls[probes - 1] < recall_wanted(probes)) continue;
    // A short list of buckets is drawn from fewer groups. Falling short would cost a second search.
    if (goal_.budgeted || recall_by_probes(probes, returns).back() >= goal_.recall) return probes;
  }
  return std::nullopt;
}

std::vector<Index> RecallSample::visits_before(Index most, const Returns& returns) const {
  const auto place_of = [](Row bucket, std::span<const Row> probes) -> Index {
    return std::ranges::find(probes, bucket) - probes.begin();
  };
  const Matrix<Row> forward = data_.centroids.nearest({points_, rows_}, most).ids;
  std::vector<Index> visits(pairs_.size());
  for (std::size_t pair = 0; pair < pairs_.size(); ++pair)
    visits[pair] = place_of(neighbor_buckets_[pair], forward.row(pairs_[pair].query));
  if (returns.pairs.empty()) return visits;
  const Matrix<Row> backward = data_.centroids.nearest({returns.points, returns.ids}, most).ids;
  for (Index at = 0; at < backward.rows(); ++at) {
    const Index pair = returns.pairs[at];
    visits[pair] = std::min(visits[pair], place_of(buckets_[pairs_[pair].query], backward.row(at)));
  }
  return visits;
}

std::vector<double> RecallSample::recall_by_probes(Index most, const Returns& returns) const {
  std::vector<double> found(most + 1, 0);
  for (const Index visits : visits_before(most, returns)) ++found[visits];
  std::partial_sum(found.begin(), found.end(), found.begin());
  found.pop_back();
  for (double& share : found) share = pairs_.empty() ? 1 : share / static_cast<double>(pairs_.size());
  return found;
}

RecallSample::Returns RecallSample::returns_past(Index probes, Index listed) const {
  const std::vector<Index> visits = visits_before(probes, {});
  std::vector<Index> missed;
  for (Index pair = 0; pair < std::ssize(pairs_); ++pair) {
    if (visits[pair] == probes) missed.push_back(pair);
  }
  std::ranges::stable_sort(missed, {}, [&](Index pair) { return pairs_[pair].neighbor; });
  std::vector<Row> neighbors(missed.size());
  std::ranges::transform(missed, neighbors.begin(), [&](Index pair) { return pairs_[pair].neighbor; });

  const Range own = data_.space.owners[context_.comm.rank()];
  const Matrix<float> own_points = RowSource::of(data_.space.points).read_own(neighbors, own);
  // The search to come is wider, and fills its lists sooner.
  const Index shorter = listed * 7 / 8;
  const Nearest lists =
      searcher_.search({own_points, rows_within(neighbors, own), true, true}, shorter, probes);
  Buffer<float> own_limits(own_points.rows());
  for (Index at = 0; at < own_points.rows(); ++at) own_limits[at] = lists.values(at, shorter - 1);
  const Buffer<float> limits = context_.comm.concatenate<float>(own_limits);

  Returns returns;
  for (std::size_t at = 0; at < missed.size(); ++at) {
    if (pairs_[missed[at]].value >= limits[at]) continue;
    returns.pairs.push_back(missed[at]);
    returns.ids.push_back(neighbors[at]);
  }
  returns.points = share_rows<float>(context_.comm, data_.space.points, own, returns.ids);
  return returns;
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
