#include "neighbors/search.hpp"

#include "comm/rows.hpp"
#include "core/fail.hpp"
#include "neighbors/hubs.hpp"
#include "neighbors/planner.hpp"
#include "neighbors/refine.hpp"

namespace flatland {
namespace {

/// Above 0.95 by about four times the error of the sample.
constexpr double kDefaultRecall = 0.97;
/// The sample's recall may fall this far below the goal before the search is widened.
constexpr double kRecallSlack = 0.005;
/// These take a moment, and the last few neighbours found put a small map's stray rows in the right cluster.
constexpr double kFreeComparisons = 2e7;

Neighbors as_neighbors(Nearest nearest, const Metric& metric, std::optional<double> recall = std::nullopt) {
  for_rows(nearest.values.rows(), [&](Index row) {
    for (float& value : nearest.values.row(row)) value = metric.distance(value);
  });
  return {std::move(nearest.ids), std::move(nearest.values), recall};
}

Nearest search_as_planned(const Comm& comm, const Bucketed& data, const Searcher& searcher, Queries own,
                          const SearchGoal& goal, const SearchPlan& plan) {
  const Space& space = data.space;
  if (plan.listed == 0) return searcher.search(own, goal.k, plan.rule, &data.near_centres);
  own.estimates_suffice = true;
  Nearest nearest = searcher.search(own, plan.listed, plan.rule, &data.near_centres);
  add_reverse_edges(comm, space.owners, goal.judged(), nearest);
  return goal.budgeted ? first_of(std::move(nearest), goal.k)
                       : nearest_by_true_distance(comm, space, nearest, goal.k);
}

}  // namespace

SearchGoal search_goal(const SearchOptions& options, Index k, bool budgeted) {
  if (options.recall && !(*options.recall > 0 && *options.recall <= 1)) {
    fail<UsageError>("recall is {}, but must be above 0 and at most 1", *options.recall);
  }
  if (options.exact) return {k, 1, false};
  if (!budgeted || options.recall) return {k, options.recall.value_or(kDefaultRecall), false};
  return {.k = k, .recall = kDefaultRecall, .budgeted = true, .free_comparisons = kFreeComparisons};
}

Neighbors search_neighbors(const Context& context, const Bucketed& data, const SearchGoal& goal) {
  const Searcher searcher(context, data);
  const RecallSample sample(context, data, searcher, goal);
  const SearchPlanner planner(context, data, searcher, goal, sample);
  const Buffer<Row> ids = numbers_of(data.space.owners[context.comm.rank()]);
  const Queries own{data.space.points, ids, true, goal.budgeted};
  for (SearchPlan plan = planner.plan();; plan = planner.wider(plan)) {
    Nearest nearest = search_as_planned(context.comm, data, searcher, own, goal, plan);
    if (!plan.rule.is_exhaustive()) add_hubs(context.comm, data, planner.hubs(), own, nearest);
    const double recall = sample.recall_of(nearest);
    if (goal.budgeted || recall >= goal.recall - kRecallSlack || plan.rule.is_exhaustive())
      return as_neighbors(std::move(nearest), data.space.metric, recall);
  }
}

Neighbors search_for(const Context& context, const Bucketed& data, const SearchGoal& goal, Queries queries) {
  const Searcher searcher(context, data);
  const RecallSample sample(context, data, searcher, goal);
  const SearchPlanner planner(context, data, searcher, goal, sample);
  queries.estimates_suffice = goal.budgeted;
  Nearest nearest = searcher.search(queries, goal.k, planner.one_way_plan().rule);
  add_hubs(context.comm, data, planner.hubs(), queries, nearest);
  return as_neighbors(std::move(nearest), data.space.metric);
}

}  // namespace flatland
