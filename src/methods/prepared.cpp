#include "methods/prepared.hpp"

#include "comm/rows.hpp"
#include "methods/searched.hpp"
#include "neighbors/reorder.hpp"

namespace flatland {
namespace {

template <class T>
std::shared_ptr<const T> shared(T value) {
  return std::make_shared<const T>(std::move(value));
}

Searched restore_search(const Context& context, const RowSource& source, const Metric& metric,
                        SearchState state) {
  const Phase phase(context, "bucket");
  Space space{rows_in_order(context.comm, source, state.order.values()),
              context.comm.partition(state.order.rows()), metric};
  return {std::move(space), std::move(state)};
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

}  // namespace flatland
