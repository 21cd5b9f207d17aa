#include "neighbors/planner.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>
#include <tuple>

#include "comm/numbering.hpp"
#include "comm/rows.hpp"
#include "neighbors/hubs.hpp"

namespace flatland {
namespace {

/// A budgeted search compares a row with this many others for each doubling of the rows. With a quarter of
/// that, UMAP draws the buckets of pure noise as clusters.
constexpr double kComparisonsPerDoubling = 400;
/// Up to this many probes for each neighbour and doubling, it aims at the full recall. The aim then falls,
/// over one and a half times as many more, to a fair recall that gives as good a map.
constexpr double kCheapProbes = 1.0 / 56;
constexpr double kFairRecall = 0.85;
/// Longer lists cost about as much as this many probes times columns.
constexpr double kWorkOfReturns = 700;
/// A row chooses its buckets from at least this many times the mean number.
constexpr double kListedPerProbe = 1.3;

}  // namespace

SearchPlanner::SearchPlanner(const Context& context, const Bucketed& data, const Searcher& searcher,
                             const SearchGoal& goal, const RecallSample& sample)
    : context_(context),
      data_(data),
      searcher_(searcher),
      goal_(goal),
      sample_(sample.queries()),
      pairs_(sample.pairs()),
      all_pairs_(std::ssize(pairs_)) {
  hubs_ = choose_hubs();
  std::ranges::sort(hubs_);
  std::erase_if(pairs_,
                [&](const TruePair& pair) { return std::ranges::binary_search(hubs_, pair.neighbor); });
}

std::vector<Row> SearchPlanner::choose_hubs() const {
  constexpr double kLeastMissed = 0.15;
  // What a search about gains in recall by doubling its comparisons.
  constexpr double kGainOfDoubling = 0.2;
  constexpr Index kFewestHubs = 128;
  const Index probes = budget_probes() / 2;
  if (goal_.recall >= 1 || probes > data_.centroids.count() / 2) return {};
  const std::vector<Index> missed = missed_with(probes).second;
  if (std::ssize(missed) <= kLeastMissed * all_pairs_) return {};

  const Index compared = probes * data_.space.owners.rows() / data_.centroids.count();
  std::vector<Row> central = central_rows(context_.comm, data_, compared);
  Numbering places;
  for (const Row row : central) places.add(row);
  Index best_count = 0;
  double best_worth = 0;
  for (Index count = kFewestHubs; count <= std::ssize(central); count *= 2) {
    const auto gained =
        std::ranges::count_if(missed, [&](Index pair) { return places[pairs_[pair].neighbor] < count; });
    const double worth =
        static_cast<double>(gained) / all_pairs_ - kGainOfDoubling * (count + kFewestHubs) / compared;
    if (worth > best_worth) std::tie(best_count, best_worth) = std::pair(count, worth);
  }
  central.resize(best_count);
  return central;
}

Index SearchPlanner::buckets_holding(double rows) const {
  return static_cast<Index>(
      std::ceil(rows * data_.centroids.count() / static_cast<double>(data_.space.owners.rows())));
}

Index SearchPlanner::least_probes() const {
  return buckets_holding(4.0 * goal_.k) + 1;
}

Index SearchPlanner::budget_probes() const {
  const double comparisons = kComparisonsPerDoubling * std::log2(data_.space.owners.rows());
  return std::max(2 * least_probes(), buckets_holding(comparisons - static_cast<double>(hubs_.size())));
}

double SearchPlanner::recall_wanted(double probes) const {
  if (!goal_.budgeted) return goal_.recall;
  const double cheap = kCheapProbes * static_cast<double>(goal_.k) * std::log2(data_.space.owners.rows());
  const double excess = (probes - cheap) / (1.5 * cheap);
  return std::lerp(goal_.recall, kFairRecall, std::clamp(excess, 0.0, 1.0));
}

Index SearchPlanner::centres_listed(double probes) const {
  // The lists that are at hand are worth some loss of choice.
  constexpr double kMostShareVisited = 0.85;
  const Index kept = data_.near_centres.ids.cols();
  if (probes <= kMostShareVisited * static_cast<double>(kept)) return kept;
  // Only powers of two and the halfway points between them, so that a plan has few lengths to try.
  const auto wanted = static_cast<std::uint64_t>(std::ceil(kListedPerProbe * probes));
  const std::uint64_t power = std::bit_ceil(wanted);
  const auto rounded = static_cast<Index>(wanted <= power * 3 / 4 ? power * 3 / 4 : power);
  return std::min(rounded, data_.centroids.count());
}

SearchPlanner::Routes SearchPlanner::routes_for(double probes, const Returns& returns) const {
  const Index listed = centres_listed(probes);
  return {data_.centroids.nearest(sample_, listed),
          returns.ids.empty() ? Nearest(0, listed)
                              : data_.centroids.nearest({returns.points, returns.ids}, listed)};
}

SearchPlan SearchPlanner::plan_for(double probes) const {
  if (probes >= static_cast<double>(data_.centroids.count())) return {probes, {}};
  return {probes, ProbeRule::with_mean(probes, least_probes(), routes_for(probes, {}).forward.values)};
}

SearchPlan SearchPlanner::wider(const SearchPlan& plan) const {
  SearchPlan next = plan_for(1.5 * plan.probes);
  if (!next.rule.is_exhaustive()) next.listed = plan.listed;
  return next;
}

Index SearchPlanner::most_probes() const {
  // Past half of the buckets, choosing them saves less than it costs.
  const Index half = data_.centroids.count() / 2;
  return goal_.budgeted ? std::min(half, budget_probes()) : half;
}

Index SearchPlanner::free_probes() const {
  constexpr double kWide = 1000;
  const double comparisons = goal_.free_comparisons * std::min(1.0, kWide / sample_.points.cols());
  return buckets_holding(comparisons / static_cast<double>(data_.space.owners.rows()));
}

std::optional<SearchPlan> SearchPlanner::narrowest_one_way(double fewest) const {
  return goal_.recall >= 1 ? std::nullopt : narrowest(fewest, most_probes(), {});
}

SearchPlan SearchPlanner::widest() const {
  const bool is_held_back = goal_.budgeted && goal_.recall < 1 && most_probes() == budget_probes();
  return plan_for(is_held_back ? budget_probes() : data_.centroids.count());
}

SearchPlan SearchPlanner::one_way_plan() const {
  const std::optional<SearchPlan> reaching = narrowest_one_way(least_probes());
  return reaching ? *reaching : widest();
}

SearchPlan SearchPlanner::plan() const {
  const double least = std::max<double>(least_probes(), free_probes());
  const std::optional<SearchPlan> reaching = narrowest_one_way(least);
  SearchPlan one_way = reaching ? *reaching : widest();
  const double fewest = std::max(least, one_way.probes / 3);
  // Long lists are of estimates. Where true distances are wanted, that spares measuring the near misses.
  const double spared_probes = goal_.budgeted ? 0 : 1;
  const double most =
      one_way.probes + spared_probes - kWorkOfReturns / static_cast<double>(sample_.points.cols());
  if (most < fewest || one_way.rule.is_exhaustive()) return one_way;
  const Index listed = std::max<Index>(goal_.k, 3 * goal_.judged());
  // A search that its budget stops short of the goal gains by the returns in any case.
  if (!reaching) one_way.listed = listed;
  std::optional<SearchPlan> both_ways = narrowest(fewest, most, returns_past(fewest, listed));
  if (!both_ways) return one_way;
  both_ways->listed = listed;
  return *both_ways;
}

std::optional<SearchPlan> SearchPlanner::narrowest(double fewest, double most, const Returns& returns) const {
  constexpr double kStep = 1.04;
  std::optional<Routes> routes;
  // NOLINTNEXTLINE(bugprone-float-loop-counter): the number of steps does not matter.
  for (double probes = fewest; probes <= most; probes *= kStep) {
    if (!routes || routes->forward.ids.cols() != centres_listed(probes)) routes = routes_for(probes, returns);
    const ProbeRule rule = ProbeRule::with_mean(probes, least_probes(), routes->forward.values);
    const auto missed = std::ranges::count(found_by(rule, *routes, returns), false);
    if (static_cast<double>(missed) <= (1 - recall_wanted(probes)) * static_cast<double>(all_pairs_))
      return SearchPlan{probes, rule};
  }
  return std::nullopt;
}

std::vector<bool> SearchPlanner::found_by(const ProbeRule& rule, const Routes& routes,
                                          const Returns& returns) const {
  const auto visits = [&](const Nearest& centres, Index row, Row bucket) {
    const std::span<const Row> ids = centres.ids.row(row);
    return rule.visits(centres.values.row(row), std::ranges::find(ids, bucket) - ids.begin());
  };
  std::vector<bool> found(pairs_.size());
  for (std::size_t pair = 0; pair < pairs_.size(); ++pair)
    found[pair] = visits(routes.forward, pairs_[pair].query, pairs_[pair].neighbor_bucket);
  for (const auto [at, pair] : std::views::enumerate(returns.pairs))
    found[pair] = found[pair] || visits(routes.backward, at, pairs_[pair].query_bucket);
  return found;
}

std::pair<ProbeRule, std::vector<Index>> SearchPlanner::missed_with(double probes) const {
  const Routes routes = routes_for(probes, {});
  const ProbeRule rule = ProbeRule::with_mean(probes, least_probes(), routes.forward.values);
  const std::vector<bool> found = found_by(rule, routes, {});
  std::vector<Index> missed;
  for (Index pair = 0; pair < std::ssize(found); ++pair) {
    if (!found[pair]) missed.push_back(pair);
  }
  return {rule, missed};
}

SearchPlanner::Returns SearchPlanner::returns_past(double probes, Index listed) const {
  auto [rule, missed] = missed_with(probes);
  std::ranges::stable_sort(missed, {}, [&](Index pair) { return pairs_[pair].neighbor; });
  std::vector<Row> neighbors(missed.size());
  std::ranges::transform(missed, neighbors.begin(), [&](Index pair) { return pairs_[pair].neighbor; });

  const Range own = data_.space.owners[context_.comm.rank()];
  const Matrix<float> own_points = RowSource::of(data_.space.points).read_own(neighbors, own);
  // The search to come is wider, and fills its lists sooner.
  const Index shorter = listed * 7 / 8;
  const Nearest lists =
      searcher_.search({own_points, rows_within(neighbors, own), true, true}, shorter, rule);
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

}  // namespace flatland
