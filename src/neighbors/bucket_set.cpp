#include "neighbors/bucket_set.hpp"

#include <algorithm>

#include "core/parallel.hpp"

namespace flatland {

BucketSet::BucketSet(MatrixView<const float> points, const Partition& all_buckets, std::span<const Row> held,
                     const Metric& metric)
    : places_(all_buckets.parts(), kAbsent), centres_(std::ssize(held), points.cols()) {
  Index padded_rows = 0;
  for (const Row bucket : held) padded_rows += round_up(all_buckets[bucket].size(), kernels::kPanelRows);
  codes_ = {padded_rows, kernels::Panel::words(points.cols())};
  squared_lengths_.resize(padded_rows);
  code_units_.resize(padded_rows);

  Index row = 0;
  Index padded_row = 0;
  for (const Row bucket : held) {
    const Range ids = all_buckets[bucket];
    if (ids.size() == 0) continue;
    places_[bucket] = static_cast<Row>(buckets_.size());
    const kernels::Panel panel{ids.size(), &centres_(places_[bucket], 0), &codes_(padded_row, 0),
                               &squared_lengths_[padded_row], &code_units_[padded_row]};
    buckets_.push_back({points.slice(row, ids.size()), static_cast<Row>(ids.begin), panel});
    row += ids.size();
    padded_row += panel.padded_rows();
    widest_panel_ = std::max(widest_panel_, panel.padded_rows());
  }

  constexpr Index kBucketsInBlock = 8;
  for_blocks(std::ssize(buckets_), kBucketsInBlock, [&](Range block) {
    kernels::PanelScratch scratch(points.cols());
    for (Bucket& bucket : std::span(buckets_).subspan(block.begin, block.size())) {
      fill_panel(bucket.points, bucket.panel, scratch);
      if (metric.kernel == kernels::Distance::kJaccard) bucket.bits = kernels::BitRows(bucket.points);
    }
  });
}

}  // namespace flatland
