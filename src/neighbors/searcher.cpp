#include "neighbors/searcher.hpp"

#include <algorithm>
#include <cmath>

#include "comm/rows.hpp"

namespace flatland {
namespace {

/// Other ranks' buckets that the probes name, in ring order from this rank on.
std::vector<Row> remote_buckets(Range own, Index count, Probes probes, bool has_queries) {
  Numbering wanted;
  for (Row bucket = 0; has_queries && probes.cols() == 0 && bucket < count; ++bucket) {
    if (!own.contains(bucket)) wanted.add(bucket);
  }
  for (const Row bucket : probes.values()) {
    if (bucket != kNoBucket && !own.contains(bucket)) wanted.add(bucket);
  }
  std::vector<Row> remote = wanted.keys();
  std::ranges::sort(remote, {}, [&](Row bucket) { return bucket < own.begin ? bucket + count : bucket; });
  return remote;
}

}  // namespace

Searcher::Searcher(const Context& context, const Bucketed& data)
    : context_(context),
      data_(data),
      own_(data.space.points,
           data.places_of(context.comm, numbers_of(data.bucket_owners[context.comm.rank()])),
           data.space.metric) {}

Nearest Searcher::search(const Queries& queries, Index k, const ProbeRule& rule,
                         const Nearest* centres) const {
  Nearest nearest(queries.points.rows(), k);
  const auto probes_of = [&](Range rows) -> Matrix<Row> {
    if (rule.is_exhaustive()) return {};
    if (centres != nullptr && centres->ids.cols() == rule.listed) {
      Matrix<Row> probes(centres->ids.view().slice(rows.begin, rows.size()));
      rule.trim(probes, centres->values.view().slice(rows.begin, rows.size()));
      return probes;
    }
    Nearest found = data_.centroids.nearest(queries.slice(rows), rule.listed);
    rule.trim(found.ids, found.values);
    return std::move(found.ids);
  };
  // Batches bound the memory of the probe lists.
  constexpr Index kProbesInBatch = Index{1} << 22;
  const Index listed = queries.points.rows() * std::max<Index>(1, rule.listed);
  const Partition batches =
      Partition::even(queries.points.rows(), context_.comm.max(listed / kProbesInBatch + 1));
  for (Index batch = 0; batch < batches.parts(); ++batch) {
    const Queries some = queries.slice(batches[batch]);
    const Matrix<Row> visited = probes_of(batches[batch]);
    scan(data_.space.metric, some, visited, own_, nearest, batches[batch].begin);
    if (context_.comm.size() > 1) scan_remote(some, visited, nearest, batches[batch].begin);
    context_.observer().progress(batch + 1, batches.parts());
  }
  complete_short_lists(queries, nearest);
  return nearest;
}

void Searcher::scan_remote(const Queries& queries, Probes probes, Nearest& nearest, Index first_row) const {
  // A rank borrows only a part of its own share at a time.
  const Space& space = data_.space;
  const Index most_rows = divide_up(space.owners.rows(), Index{4} * context_.comm.size());
  const std::vector<BucketPlace> remote = data_.places_of(
      context_.comm, remote_buckets(data_.bucket_owners[context_.comm.rank()], data_.centroids.count(),
                                    probes, queries.points.rows() > 0));
  auto next = remote.begin();
  while (context_.comm.any(next != remote.end())) {
    const auto first = next;
    for (Index rows = 0; next != remote.end() && rows < most_rows; ++next) rows += next->rows.size();
    const Matrix<float> borrowed = fetch_buckets(context_.comm, space.points, space.owners, {first, next});
    scan(space.metric, queries, probes, BucketSet(borrowed, {first, next}, space.metric), nearest, first_row);
  }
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
