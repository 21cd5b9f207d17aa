#include "methods/searched.hpp"

#include "comm/nearby_values.hpp"
#include "core/bounds.hpp"
#include "methods/parameters.hpp"

namespace flatland {

std::pair<RowSource, Metric> take_points(const Context& context, std::optional<Points>& points,
                                         const SpaceOptions& options) {
  const Phase phase(context, "reduce");
  const SpaceTransform transform(context, *points, options);
  return {transform.rows(*std::exchange(points, std::nullopt)), transform.metric()};
}

Searched search_points(const Context& context, RowSource source, const Metric& metric,
                       const SearchGoal& goal) {
  Bucketed data = [&] {
    const Phase phase(context, "bucket");
    return sort_into_buckets(context, std::exchange(source, {}), metric);
  }();
  const Phase phase(context, "neighbors");
  Neighbors neighbors = search_neighbors(context, data, goal);
  return {std::move(data.space), {std::move(data.order), std::move(neighbors)}};
}

Neighbors find_neighbors(MPI_Comm communicator, Points points, const NeighborOptions& options,
                         Observer* observer) {
  const Context context(Comm(communicator), options, observer);
  const Comm& comm = context.comm;
  const Partition given = comm.partition(points.rows());
  check_between("neighbors", options.neighbors, 1, kMostNeighbors);
  const SearchGoal goal = search_goal(options, std::min<Index>(options.neighbors, given.rows() - 1), false);
  std::optional<Points> held = std::exchange(points, {});
  auto [source, metric] = take_points(context, held, options);
  if (goal.k < options.neighbors) {
    context.observer().note(fmt::format("neighbors lowered from {} to {}, as there are only {} rows",
                                        options.neighbors, goal.k, given.rows()));
  }
  Searched searched = search_points(context, std::move(source), metric, goal);
  searched.space.points = {};

  const Matrix<Row>& order = searched.state.order;
  Neighbors& found = searched.state.neighbors;
  for (float& distance : found.distances.values()) distance = static_cast<float>(distance * metric.unit);
  const NearbyValues<Row> numbers(comm, searched.space.owners, order.values(), found.indices.values());
  for_rows(found.indices.size(),
           [&](Index at) { found.indices.data()[at] = numbers[found.indices.data()[at]]; });
  const RowRoute route(comm, given, order.values());
  found.indices = route.deliver<Row>(found.indices);
  found.distances = route.deliver<float>(found.distances);
  return std::move(found);
}

}  // namespace flatland
