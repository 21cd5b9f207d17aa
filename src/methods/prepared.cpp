#include "methods/prepared.hpp"

#include "comm/nearby_values.hpp"
#include "core/bounds.hpp"
#include "neighbors/search.hpp"

namespace flatland {
namespace {

template <class T>
std::shared_ptr<const T> shared(T value) {
  return std::make_shared<const T>(std::move(value));
}

/// The points and their neighbours, in the search's order.
struct Searched {
  Space space;
  SearchState state;
};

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

Searched restore_search(const Context& context, const RowSource& source, const Metric& metric,
                        SearchState state) {
  const Phase phase(context, "bucket");
  const Comm& comm = context.comm;
  const Partition owners = comm.partition(state.order.rows());
  const Buffer<Row> numbers = numbers_of(owners[comm.rank()]);
  const Matrix<Row> places =
      RowRoute(comm, comm.partition(source.rows), state.order.values()).deliver<Row>(as_column(numbers));
  return {{move_rows(comm, source, places.values(), owners), owners, metric}, std::move(state)};
}

/// Takes the points out of the input, so that the source is all that keeps them.
std::pair<RowSource, Metric> take_points(const Context& context, std::optional<Points>& points,
                                         const SpaceOptions& options) {
  const Phase phase(context, "reduce");
  const SpaceTransform transform(context, *points, options);
  return {transform.rows(*std::exchange(points, std::nullopt)), transform.metric()};
}

Searched search_or_restore(const Context& context, MapInput& input, const EmbedOptions& options, Index k) {
  const SearchGoal goal = search_goal(options, k, true);
  auto [source, metric] = take_points(context, input.points, options);
  if (input.checkpoints != nullptr) {
    std::optional<SearchState> saved = input.checkpoints->load_search();
    if (saved) return restore_search(context, source, metric, std::move(*saved));
  }
  Searched searched = search_points(context, std::move(source), metric, goal);
  if (input.checkpoints != nullptr) input.checkpoints->save_search(searched.state);
  return searched;
}

Neighborhood in_given_order(const Context& context, MapInput& input, const Partition& owners,
                            const SpaceOptions& options) {
  const Phase phase(context, "reduce");
  Neighborhood data;
  data.owners = owners;
  if (input.points)
    data.space = shared(make_space(context, *std::exchange(input.points, std::nullopt), options));
  if (input.neighbors) {
    const double unit = data.space ? data.space->metric.unit : 1;
    for (float& distance : input.neighbors->distances.values())
      distance = static_cast<float>(distance / unit);
    data.neighbors = shared(std::move(*input.neighbors));
  }
  if (input.network) data.network = shared(std::move(*input.network));
  return data;
}

}  // namespace

Prepared prepare(const Context& context, MapInput input, const Partition& owners, const EmbedOptions& options,
                 Index k) {
  Prepared prepared;
  prepared.given_owners = owners;
  if (input.neighbors || input.network || k == 0) {
    const Range own = owners[context.comm.rank()];
    prepared.data = in_given_order(context, input, owners, options);
    prepared.order = shared(Matrix<Row>(numbers_of(own), own.size(), 1));
  } else {
    Searched searched = search_or_restore(context, input, options, k);
    prepared.data.owners = searched.space.owners;
    prepared.data.space = shared(std::move(searched.space));
    prepared.data.neighbors = shared(std::move(searched.state.neighbors));
    prepared.order = shared(std::move(searched.state.order));
  }
  if (!context.comm.any(input.start || !input.labels.empty())) return prepared;
  const RowRoute route(context.comm, owners, prepared.order->values());
  if (input.start) prepared.start = shared(route.fetch<float>(*input.start));
  if (!input.labels.empty())
    prepared.data.classes = shared(route.fetch<std::int32_t>(as_column(input.labels.codes)));
  return prepared;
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
