#pragma once

#include <optional>

#include "neighbors/search_goal.hpp"
#include "neighbors/searcher.hpp"

namespace flatland {

struct SearchPlan {
  /// How many buckets a row visits on average.
  double probes;
  ProbeRule rule;
  /// Unless 0, a row lists so many others and offers itself to each. A pair that one of its rows misses is
  /// mostly found by the other, so fewer probes do.
  Index listed = 0;
  /// Whether the budget has stopped it short of the recall.
  bool falls_short = false;
};

/// The true neighbours of a sample of the rows, which tell how wide a search must be and how well it did.
/// Every call is collective.
class RecallSample {
 public:
  RecallSample(const Context& context, const Bucketed& data, const Searcher& searcher,
               const SearchGoal& goal);

  /// The rows that every query is to be compared with. The plans count on it.
  std::span<const Row> hubs() const { return hubs_; }

  /// The search in which a query finds its neighbours by itself.
  SearchPlan one_way_plan() const;
  SearchPlan plan() const;
  SearchPlan wider(const SearchPlan& plan) const;

  /// `nearest` holds the neighbours of this rank's rows.
  double recall_of(const Nearest& nearest) const;

 private:
  struct TruePair {
    /// A place in the sample.
    Index query;
    Row neighbor;
    float value;
    Row neighbor_bucket = 0;
  };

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
  Index budget_probes() const;
  std::vector<Row> choose_hubs() const;
  double recall_wanted(double probes) const;
  Index centres_listed(double probes) const;
  Routes routes_for(double probes, const Returns& returns) const;
  SearchPlan plan_for(double probes) const;
  /// For each pair, whether it is found.
  std::vector<bool> found_by(const ProbeRule& rule, const Routes& routes, const Returns& returns) const;
  /// The pairs that the plan misses in one way.
  std::vector<Index> missed_by(const SearchPlan& plan) const;
  /// The narrowest plan between these probes that reaches the recall wanted.
  std::optional<SearchPlan> narrowest(double fewest, double most, const Returns& returns) const;
  /// Looks only at the pairs that `probes` miss.
  Returns returns_past(double probes, Index listed) const;

  const Context& context_;
  const Bucketed& data_;
  const Searcher& searcher_;
  SearchGoal goal_;
  std::vector<Row> rows_;
  Matrix<float> points_;
  std::vector<Row> buckets_;
  Nearest truth_;
  Index all_pairs_ = 0;
  /// Those that are left to the buckets.
  std::vector<TruePair> pairs_;
  std::vector<Row> hubs_;
};

}  // namespace flatland
