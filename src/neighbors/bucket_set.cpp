#include "neighbors/bucket_set.hpp"

#include <algorithm>
#include <numeric>

#include "comm/rows.hpp"
#include "neighbors/splitting.hpp"

namespace flatland {
namespace {

/// The first shared origin from which the rows' squared distances are at most a few times those from their
/// own centre, or else that centre. The codes' error grows with that distance.
const float* choose_origin(MatrixView<const float> rows, const BucketPlace& place, std::span<float> centre) {
  constexpr float kMostSpread = 3;
  constexpr Index kLargestSample = 16;
  std::vector<Row> sample;
  for (Index row = 0; row < rows.rows(); row += divide_up(rows.rows(), kLargestSample))
    sample.push_back(static_cast<Row>(row));
  write_mean(rows, sample, centre);
  const auto spread_about = [&](const float* origin) {
    std::array<float, kLargestSample> squares{};
    distances(kernels::Distance::kSquaredEuclidean, {origin, centre.size()}, rows, sample, squares.data());
    return std::reduce(squares.begin(), squares.end());
  };
  const float own_spread = spread_about(centre.data());
  for (const float* origin : place.origins) {
    if (origin != nullptr && spread_about(origin) <= kMostSpread * own_spread) return origin;
  }
  return centre.data();
}

}  // namespace

std::vector<BucketPlace> bucket_places(const Partition& parts) {
  std::vector<BucketPlace> places;
  for (Row part = 0; part < parts.parts(); ++part) places.push_back({part, parts[part]});
  return places;
}

Matrix<float> fetch_buckets(const Comm& comm, MatrixView<const float> own, const Partition& owners,
                            std::span<const BucketPlace> places) {
  Buffer<Row> rows;
  for (const BucketPlace& place : places) {
    for (Index row = place.rows.begin; row < place.rows.end; ++row) rows.push_back(static_cast<Row>(row));
  }
  return RowRoute(comm, owners, rows).fetch(own);
}

BucketSet::BucketSet(MatrixView<const float> points, std::span<const BucketPlace> held, const Metric& metric)
    : centres_(std::ssize(held), points.cols()) {
  Index padded_rows = 0;
  for (const BucketPlace& place : held) padded_rows += round_up(place.rows.size(), kernels::kPanelRows);
  codes_ = {padded_rows, kernels::Panel::words(points.cols())};
  squared_lengths_.resize(padded_rows);
  code_units_.resize(padded_rows);

  Index row = 0;
  Index padded_row = 0;
  std::vector<const BucketPlace*> filled;
  for (const BucketPlace& place : held) {
    const Index size = place.rows.size();
    if (size == 0) continue;
    places_.add(place.number);
    filled.push_back(&place);
    const kernels::Panel panel{size, nullptr, &codes_(padded_row, 0), &squared_lengths_[padded_row],
                               &code_units_[padded_row]};
    buckets_.push_back({points.slice(row, size), static_cast<Row>(place.rows.begin), panel});
    row += size;
    padded_row += panel.padded_rows();
    widest_panel_ = std::max(widest_panel_, panel.padded_rows());
  }

  constexpr Index kBucketsInBlock = 4;
  for_blocks(std::ssize(buckets_), kBucketsInBlock, [&](Range block) {
    for (Index at = block.begin; at < block.end; ++at) {
      Bucket& bucket = buckets_[at];
      bucket.panel.origin = choose_origin(bucket.points, *filled[at], centres_.row(at));
      fill_panel(bucket.points, bucket.panel);
      if (metric.kernel == kernels::Distance::kJaccard) bucket.bits = kernels::BitRows(bucket.points);
    }
  });
}

}  // namespace flatland
