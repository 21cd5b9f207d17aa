#pragma once

#include "neighbors/bucketed.hpp"

namespace flatland {

/// Searches the buckets of all ranks. Every call is collective.
class Searcher {
 public:
  Searcher(const Context& context, const Bucketed& data);

  /// Every query gets k distinct neighbours. `centres` may hold the queries' nearest centres, which serve if
  /// they are as many as the rule lists.
  Nearest search(const Queries& queries, Index k, const ProbeRule& rule,
                 const Nearest* centres = nullptr) const;

  /// The true neighbours of a few queries that every rank holds.
  Nearest search_shared(const Queries& queries, Index k) const;

 private:
  void complete_short_lists(const Queries& queries, Nearest& nearest) const;

  const Context& context_;
  const Bucketed& data_;
  BucketSet own_;
};

}  // namespace flatland
