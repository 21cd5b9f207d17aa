#include "quality/query_groups.hpp"

#include <cmath>
#include <limits>

#include "comm/rows.hpp"
#include "kernels/select.hpp"

namespace flatland::quality {

void for_query_groups(const Comm& comm, const Space& space, std::span<const Row> queries,
                      const std::function<void(const QueryGroup&)>& work) {
  constexpr Index kValuesInBatch = Index{1} << 22;
  const Index batch = round_up(divide_up(kValuesInBatch, space.points.cols()), QueryGroup::kQueries);
  for (Index first = 0; first < std::ssize(queries); first += batch) {
    const auto rows = queries.subspan(first, std::min<Index>(batch, std::ssize(queries) - first));
    const Matrix<float> values = share_rows<float>(comm, space.points, space.owners[comm.rank()], rows);
    for_blocks(values.rows(), QueryGroup::kQueries, [&](Range group) {
      work({{first + group.begin, first + group.end}, values.view().slice(group.begin, group.size())});
    });
  }
}

GroupScan::GroupScan(const Space& space, const QueryGroup& group)
    : space_(space), places_(group.places), values_(group.values), room_(kRowsInCache * Tile::kQueries) {
  for (Index first = 0; first < places_.size(); first += Tile::kQueries) {
    const Buffer<Row> rows = numbers_of({first, std::min(first + Tile::kQueries, places_.size())});
    tiles_.emplace_back(group.values, rows);
    // Spare lanes meet nothing.
    limits_.emplace_back().fill(-1);
    std::fill_n(limits_.back().begin(), rows.size(), std::numeric_limits<float>::infinity());
  }
}

std::unique_ptr<BucketSet> GroupScan::code_rows(const Space& space) {
  constexpr Index kFewestColumns = 32;
  // A Euclidean distance says too little about a Manhattan one.
  if (space.points.cols() < kFewestColumns || space.metric.kernel == kernels::Distance::kManhattan)
    return nullptr;
  const Index panels = divide_up(space.points.rows(), kCodedRows);
  if (panels == 0) return nullptr;
  return std::make_unique<BucketSet>(
      space.points, bucket_places(Partition::even(space.points.rows(), panels)), space.metric);
}

std::vector<Row> GroupScan::rows_in_reach(Index tile, const BucketSet::Bucket& bucket) {
  const kernels::Panel& panel = bucket.panel;
  room_.resize(kCodedRows * Tile::kQueries);
  estimates_.resize(kCodedRows * kernels::kPanelQueries);
  std::array<Row, kCodedRows> places;
  std::array<float, kCodedRows> exact;
  std::array<bool, kCodedRows> in_reach{};
  const Index end = std::min(places_.size(), (tile + 1) * Tile::kQueries);
  for (Index first = tile * Tile::kQueries; first < end; first += kernels::kPanelQueries) {
    const Buffer<Row> queries = numbers_of({first, std::min(end, first + kernels::kPanelQueries)});
    const kernels::PanelBounds bounds = estimate_distances(queries_, queries, panel, estimates_.data());
    for (Index at = 0; at < std::ssize(queries); ++at) {
      const float limit = limits_[tile][queries[at] % Tile::kQueries];
      const float reach = kernels::blurred_reach(
          space_.metric.euclidean_reach(limit, values_.row(queries[at])), bounds[at].blur);
      if (bounds[at].least > reach) continue;
      const auto estimates = std::span(estimates_).subspan(at * panel.padded_rows(), panel.rows);
      const Index count = kernels::places_at_most(estimates, reach, places.data());
      const bool has_bits = !bucket.bits.empty();
      if (has_bits)
        bucket.bits.jaccard_distances(values_.row(queries[at]), std::span(places).first(count), exact.data());
      for (Index found = 0; found < count; ++found)
        in_reach[places[found]] |= !has_bits || exact[found] <= limit;
    }
  }
  std::vector<Row> rows;
  for (Row place = 0; place < panel.rows; ++place) {
    if (in_reach[place]) rows.push_back(bucket.first_id + place);
  }
  return rows;
}

Matrix<float> partner_distances(const Comm& comm, const Space& space, std::span<const Row> queries,
                                MatrixView<const Row> partners) {
  const Range own = space.owners[comm.rank()];
  Matrix<float> distances(partners.rows(), partners.cols(), 0);
  for_query_groups(comm, space, queries, [&](const QueryGroup& group) {
    std::vector<Row> local;
    std::vector<float> found(partners.cols());
    for (Index query = group.places.begin; query < group.places.end; ++query) {
      local.clear();
      for (const Row row : partners.row(query)) {
        if (own.contains(row)) local.push_back(static_cast<Row>(row - own.begin));
      }
      kernels::distances(space.metric.kernel, group.values.row(query - group.places.begin), space.points,
                         local, found.data());
      for (Index col = 0, next = 0; col < partners.cols(); ++col) {
        if (own.contains(partners(query, col))) distances(query, col) = found[next++];
      }
    }
  });
  comm.merge_disjoint(distances.values());
  return distances;
}

}  // namespace flatland::quality
