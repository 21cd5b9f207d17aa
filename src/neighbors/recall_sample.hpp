#pragma once

#include "neighbors/search_goal.hpp"
#include "neighbors/searcher.hpp"

namespace flatland {

/// The true neighbours of a sample of the rows, which tell how wide a search must be and how well it did.
/// Every call is collective.
class RecallSample {
 public:
  struct TruePair {
    /// A place in the sample.
    Index query;
    Row neighbor;
    float value;
    Row query_bucket;
    Row neighbor_bucket = 0;
  };

  RecallSample(const Context& context, const Bucketed& data, const Searcher& searcher,
               const SearchGoal& goal);

  Queries queries() const { return {points_, rows_}; }
  /// The pairs that a search is judged by.
  std::vector<TruePair> pairs() const;

  /// `nearest` holds the neighbours of this rank's rows.
  double recall_of(const Nearest& nearest) const;

 private:
  const Context& context_;
  const Bucketed& data_;
  SearchGoal goal_;
  std::vector<Row> rows_;
  Matrix<float> points_;
  Nearest truth_;
};

}  // namespace flatland
