#include "neighbors/searcher.hpp"

#include <algorithm>
#include <cmath>

#include "comm/rows.hpp"
#include "neighbors/batch_search.hpp"

namespace flatland {

Searcher::Searcher(const Context& context, const Bucketed& data)
    : context_(context),
      data_(data),
      own_(data.space.points,
           data.places_of(context.comm, numbers_of(data.bucket_owners[context.comm.rank()])),
           data.space.metric) {}

Nearest Searcher::search(const Queries& queries, Index k, const ProbeRule& rule,
                         const Nearest* centres) const {
  Nearest nearest(queries.points.rows(), k);
  const bool centres_serve =
      centres != nullptr && !rule.is_exhaustive() && centres->ids.cols() == rule.listed;
  const SearchRequest request{queries, rule, centres_serve ? centres : nullptr, nearest};
  // Batches bound the memory of the probe lists.
  constexpr Index kProbesInBatch = Index{1} << 22;
  const Index listed = queries.points.rows() * std::max<Index>(1, rule.listed);
  const Partition batches =
      Partition::even(queries.points.rows(), context_.comm.max(listed / kProbesInBatch + 1));
  for (Index batch = 0; batch < batches.parts(); ++batch) {
    search_batch(context_, data_, own_, request, batches[batch]);
    context_.observer().progress(batch + 1, batches.parts());
  }
  complete_short_lists(queries, nearest);
  return nearest;
}

Nearest Searcher::search_shared(const Queries& queries, Index k) const {
  const Index count = queries.points.rows();
  Nearest nearest(count, k);
  scan(data_.space.metric, queries, {}, own_, nearest);

  // Each round merges the lists of twice as many ranks.
  ListMerger merger(k);
  for (int distance = 1; distance < context_.comm.size(); distance *= 2) {
    const Buffer<Row> other_ids = context_.comm.shift<Row>(nearest.ids.values(), distance);
    const Buffer<float> other_values = context_.comm.shift<float>(nearest.values.values(), distance);
    for (Index query = 0; query < count; ++query) {
      merger.merge(queries.ids[query], std::span(other_ids).subspan(query * k, k),
                   std::span(other_values).subspan(query * k, k), nearest, query);
    }
  }
  return nearest;
}

void Searcher::complete_short_lists(const Queries& queries, Nearest& nearest) const {
  const Index k = nearest.ids.cols();
  std::vector<Row> short_lists;
  std::vector<Row> ids;
  for (Row query = 0; query < nearest.ids.rows(); ++query) {
    if (!std::isinf(nearest.values(query, k - 1))) continue;
    short_lists.push_back(query);
    ids.push_back(queries.ids[query]);
  }
  if (!context_.comm.any(!short_lists.empty())) return;
  const Matrix<float> points = RowSource::of(queries.points).read(short_lists);
  const Nearest complete = search({points, ids, queries.among_candidates}, k, {});
  for (Index at = 0; at < points.rows(); ++at) {
    std::ranges::copy(complete.ids.row(at), nearest.ids.row(short_lists[at]).begin());
    std::ranges::copy(complete.values.row(at), nearest.values.row(short_lists[at]).begin());
  }
}

}  // namespace flatland
