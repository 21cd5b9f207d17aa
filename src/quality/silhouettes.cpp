#include "quality/silhouettes.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <optional>

#include "kernels/mutual_sums.hpp"
#include "kernels/query_tiles.hpp"
#include "quality/sampling.hpp"

namespace flatland::quality {
namespace {

using kernels::MutualSums;
using kernels::QueryTile;

/// One row's silhouette, from the sum of its distances to each class in turn.
class RowSilhouette {
 public:
  void add(Index place, Range members, double sum) {
    const auto size = static_cast<double>(members.size());
    if (!members.contains(place)) {
      nearest_other_ = std::min(nearest_other_, sum / size);
    } else if (size > 1) {
      own_ = sum / (size - 1);
    }
  }

  double value() const {
    const double larger = std::max(own_.value_or(0), nearest_other_);
    return own_ && larger > 0 ? (nearest_other_ - *own_) / larger : 0;
  }

 private:
  /// Empty in a class of one.
  std::optional<double> own_;
  double nearest_other_ = std::numeric_limits<double>::infinity();
};

void tile_silhouettes(MatrixView<const float> sorted, const Partition& members, std::span<const Row> places,
                      std::span<double> silhouettes, const ClassSample* sample) {
  const QueryTile tile(sorted, places);
  QueryTile::PerQuery<RowSilhouette> found;
  for (Index group = 0; group < members.parts(); ++group) {
    const Range rows = members[group];
    const Range met = sample != nullptr ? sample->members[group] : rows;
    QueryTile::PerQuery<double> sums =
        tile.distance_sums((sample != nullptr ? sample->rows.view() : sorted).slice(met.begin, met.size()));
    for (double& sum : sums) sum *= static_cast<double>(rows.size()) / static_cast<double>(met.size());
    for (std::size_t query = 0; query < places.size(); ++query)
      found[query].add(places[query], rows, sums[query]);
  }
  for (std::size_t query = 0; query < places.size(); ++query) silhouettes[query] = found[query].value();
}

/// Some rows of one class.
struct ClassBlock {
  Index group;
  Range places;
};

std::vector<ClassBlock> class_blocks(const Partition& members) {
  std::vector<ClassBlock> blocks;
  for (Index group = 0; group < members.parts(); ++group) {
    const Range all = members[group];
    for (Index first = all.begin; first < all.end; first += MutualSums::kMostRows)
      blocks.push_back({group, {first, std::min(all.end, first + MutualSums::kMostRows)}});
  }
  return blocks;
}

/// Collective. For each class and row, the sum of their distances times `scale`. Integers add up in any
/// order.
Matrix<Index> sums_by_class(const Comm& comm, MatrixView<const float> sorted, const Partition& members,
                            double scale) {
  Matrix<Index> sums(members.parts(), sorted.rows(), 0);
  const auto add = [&](const ClassBlock& block, Index group, const auto& found) {
    for (Index at = 0; at < block.places.size(); ++at) {
      std::atomic_ref(sums(group, block.places.begin + at))
          .fetch_add(static_cast<Index>(found[at] * scale), std::memory_order_relaxed);
    }
  };
  const std::vector<ClassBlock> blocks = class_blocks(members);
  const Index count = std::ssize(blocks);
  const Range own = Partition::even(count * (count + 1) / 2, comm.size())[comm.rank()];
  // Each block meets itself and the half of the others that follow it round a ring.
  for_blocks(own.size(), 1, [&](Range task) {
    const Index pair = own.begin + task.begin;
    const ClassBlock& first = blocks[pair % count];
    const ClassBlock& second = blocks[(pair + pair / count) % count];
    const MutualSums found(sorted.slice(first.places.begin, first.places.size()),
                           sorted.slice(second.places.begin, second.places.size()));
    add(second, first.group, found.of_second);
    if (&first != &second) add(first, second.group, found.of_first);
  });
  comm.reduce(sums.values(), Reduction::kSum);
  return sums;
}

/// Collective. Takes each distance once and not twice, but holds a sum for each class and row. Empty where
/// that is too much, or where a far row would leave the integer sums too coarse for the rest.
std::optional<Buffer<double>> mutual_silhouettes(const Comm& comm, MatrixView<const float> sorted,
                                                 const Partition& members) {
  constexpr Index kMostSums = Index{1} << 22;
  constexpr Index kSmallestMeanClass = 128;
  constexpr float kFarthestValue = 1024;
  const Index rows = sorted.rows();
  if (rows * members.parts() > kMostSums || rows < kSmallestMeanClass * members.parts()) return std::nullopt;
  const auto [lowest, highest] = std::ranges::minmax(sorted.values());
  if (highest - lowest > kFarthestValue || highest == lowest) return std::nullopt;

  const double largest_sum = static_cast<double>(rows) * (highest - lowest) * std::sqrt(sorted.cols());
  const Matrix<Index> sums = sums_by_class(comm, sorted, members, 0x1p62 / largest_sum);
  Buffer<double> silhouettes(rows);
  for_rows(rows, [&](Index place) {
    RowSilhouette found;
    for (Index group = 0; group < members.parts(); ++group)
      found.add(place, members[group], static_cast<double>(sums(group, place)));
    silhouettes[place] = found.value();
  });
  return silhouettes;
}

}  // namespace

ClassSample::ClassSample(MatrixView<const float> sorted, const Partition& all_members, const Random& random) {
  const Index wanted = std::max<Index>(8192 / all_members.parts(), 128);
  std::vector<Index> sizes;
  Buffer<float> values;
  for (Index group = 0; group < all_members.parts(); ++group) {
    const Range all = all_members[group];
    const std::vector<Row> chosen = random.at(group).sample(all.size(), wanted);
    for (const Row row : chosen) std::ranges::copy(sorted.row(all.begin + row), std::back_inserter(values));
    sizes.push_back(std::ssize(chosen));
  }
  members = Partition::of_sizes(sizes);
  rows = {std::move(values), members.rows(), sorted.cols()};
}

void silhouettes_of(MatrixView<const float> sorted, const Partition& members, std::span<const Row> places,
                    std::span<double> silhouettes, const ClassSample* sample) {
  for (Index first = 0; first < std::ssize(places); first += QueryTile::kQueries) {
    const Index count = std::min<Index>(QueryTile::kQueries, std::ssize(places) - first);
    tile_silhouettes(sorted, members, places.subspan(first, count), silhouettes.subspan(first, count),
                     sample);
  }
}

Buffer<double> shared_silhouettes(const Comm& comm, MatrixView<const float> sorted, const Partition& members,
                                  std::span<const Row> places, const ClassSample* sample) {
  if (sample == nullptr && std::ssize(places) == sorted.rows()) {
    if (auto all = mutual_silhouettes(comm, sorted, members)) return std::move(*all);
  }
  return shared_terms(comm, std::ssize(places), QueryTile::kQueries, [&](Range block, std::span<double> out) {
    silhouettes_of(sorted, members, places.subspan(block.begin, block.size()), out, sample);
  });
}

}  // namespace flatland::quality
