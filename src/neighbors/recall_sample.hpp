#pragma once

#include <optional>

#include "neighbors/search_goal.hpp"
#include "neighbors/searcher.hpp"

namespace flatland {

struct SearchPlan {
  /// The buckets that each row visits.
  Index probes;
  /// Unless 0, a row lists so many others and offers itself to each. A pair that one of its rows misses is
  /// mostly found by the other, so fewer probes do.
  Index listed = 0;
};

/// The true neighbours of a sample of the rows, which tell how wide a search must be and how well it did.
/// Every call is collective.
class RecallSample {
 public:
  RecallSample(const Context& context, const Bucketed& data, const Searcher& searcher,
               const SearchGoal& goal);

  /// The number of buckets that a query must visit to find its neighbours by itself.
  Index one_way_probes() const;

  SearchPlan plan() const;

  /// `nearest` holds the neighbours of this rank's rows.
  double recall_of(const Nearest& nearest) const;

 private:
  struct TruePair {
    /// A place in the sample.
    Index query;
    Row neighbor;
    float value;
  };

  /// Pairs whose neighbour lists the query, once it visits the query's bucket.
  struct Returns {
    std::vector<Index> pairs;
    std::vector<Row> ids;
    Matrix<float> points;
  };

  Index buckets_holding(double rows) const;
  Index least_probes() const;
  double recall_wanted(Index probes) const;
  /// For each pair, how many buckets are visited before it is found, or `most`.
  std::vector<Index> visits_before(Index most, const Returns& returns) const;
  /// The recall after each of the first `most` buckets.
  std::vector<double> recall_by_probes(Index most, const Returns& returns) const;
  std::optional<Index> fewest_probes(Range tried, const Returns& returns) const;
  /// Looks only at the pairs that `probes` miss.
  Returns returns_past(Index probes, Index listed) const;

  const Context& context_;
  const Bucketed& data_;
  const Searcher& searcher_;
  SearchGoal goal_;
  std::vector<Row> rows_;
  Matrix<float> points_;
  std::vector<Row> buckets_;
  Nearest truth_;
  std::vector<TruePair> pairs_;
  /// For each pair.
  std::vector<Row> neighbor_buckets_;
};

}  // namespace flatland
