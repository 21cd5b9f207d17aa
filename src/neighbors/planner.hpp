#pragma once

#include <optional>

#include "neighbors/recall_sample.hpp"

namespace flatland {

struct SearchPlan {
  /// How many buckets a row visits on average.
  double probes;
  ProbeRule rule;
  /// Unless 0, a row lists so many others and offers itself to each. A pair that one of its rows misses is
  /// mostly found by the other, so fewer probes do.
  Index listed = 0;
};

/// Finds the cheapest search that reaches the goal on a sample. Every call is collective.
class SearchPlanner {
 public:
  SearchPlanner(const Context& context, const Bucketed& data, const Searcher& searcher,
                const SearchGoal& goal, const RecallSample& sample);

  /// The rows that every query is to be compared with. The plans count on it.
  std::span<const Row> hubs() const { return hubs_; }

  /// The search in which a query finds its neighbours by itself.
  SearchPlan one_way_plan() const;
  SearchPlan plan() const;
  SearchPlan wider(const SearchPlan& plan) const;

 private:
  using TruePair = RecallSample::TruePair;

  /// Pairs whose neighbour lists the query, once it visits the query's bucket.
  struct Returns {
    std::vector<Index> pairs;
    std::vector<Row> ids;
    Matrix<float> points;
  };

  /// The nearest centres of the sample and of the returning neighbours.
  struct Routes {
    Nearest forward;
    Nearest backward;
  };

  Index buckets_holding(double rows) const;
  Index least_probes() const;
  Index free_probes() const;
  Index budget_probes() const;
  Index most_probes() const;
  std::optional<SearchPlan> narrowest_one_way(double fewest) const;
  /// For when no narrower plan reaches the recall.
  SearchPlan widest() const;
  std::vector<Row> choose_hubs() const;
  double recall_wanted(double probes) const;
  Index centres_listed(double probes) const;
  Routes routes_for(double probes, const Returns& returns) const;
  SearchPlan plan_for(double probes) const;
  /// For each pair, whether it is found.
  std::vector<bool> found_by(const ProbeRule& rule, const Routes& routes, const Returns& returns) const;
  /// The rule for so many probes, and the pairs that it misses in one way.
  std::pair<ProbeRule, std::vector<Index>> missed_with(double probes) const;
  /// The narrowest plan between these probes that reaches the recall wanted.
  std::optional<SearchPlan> narrowest(double fewest, double most, const Returns& returns) const;
  /// Looks only at the pairs that `probes` miss.
  Returns returns_past(double probes, Index listed) const;

  const Context& context_;
  const Bucketed& data_;
  const Searcher& searcher_;
  SearchGoal goal_;
  Queries sample_;
  /// Those that are left to the buckets.
  std::vector<TruePair> pairs_;
  /// With those that the hubs give.
  Index all_pairs_;
  std::vector<Row> hubs_;
};

}  // namespace flatland
