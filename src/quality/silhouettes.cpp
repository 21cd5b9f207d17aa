#include "quality/silhouettes.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <optional>

#include "comm/rows.hpp"
#include "kernels/mutual_sums.hpp"
#include "kernels/query_tiles.hpp"
#include "quality/classes.hpp"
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

/// Work that is done once for each class and row pays only where classes have many rows.
bool has_large_classes(const Partition& members) {
  constexpr Index kSmallestMeanClass = 128;
  return members.rows() >= kSmallestMeanClass * members.parts();
}

/// Compares a row only with its own class and with those that may be the nearest other. Its mean distance to
/// a class is at least that to the centroid, and at most the root of its mean squared distance.
class NearClasses {
 public:
  NearClasses(MatrixView<const float> sorted, const Partition& members, const ClassSample* sample)
      : sorted_(sorted),
        members_(members),
        met_rows_(sample != nullptr ? sample->rows.view() : sorted),
        met_members_(sample != nullptr ? sample->members : members),
        centroids_(met_rows_, met_members_) {}

  void take_silhouettes(std::span<const Row> places, std::span<double> silhouettes) const {
    std::vector<RowSilhouette> found(places.size());
    if (has_large_classes(met_members_)) {
      const std::vector<std::vector<Row>> visitors = visitors_among(places);
      for (Index group = 0; group < members_.parts(); ++group)
        visit({group, group + 1}, places, visitors[group], found);
    } else {
      visit({0, members_.parts()}, places, numbers_of({0, std::ssize(places)}), found);
    }
    std::ranges::transform(found, silhouettes.begin(), &RowSilhouette::value);
  }

  /// Of all pairs of rows, by a sample.
  double share_compared() const {
    constexpr Index kSampledRows = 256;
    const std::vector<Row> places = Random(0, "near classes").sample(sorted_.rows(), kSampledRows);
    const std::vector<std::vector<Row>> visitors = visitors_among(places);
    Index pairs = 0;
    for (Index group = 0; group < members_.parts(); ++group)
      pairs += std::ssize(visitors[group]) * members_[group].size();
    return static_cast<double>(pairs) / static_cast<double>(std::ssize(places) * sorted_.rows());
  }

 private:
  /// For each class, which of the places are compared with it.
  std::vector<std::vector<Row>> visitors_among(std::span<const Row> places) const {
    std::vector<std::vector<Row>> visitors(members_.parts());
    std::vector<double> floors(members_.parts());
    for (Row at = 0; at < places.size(); ++at) {
      const Index own = members_.owner(places[at]);
      double ceiling = std::numeric_limits<double>::infinity();
      for (Index group = 0; group < members_.parts(); ++group) {
        floors[group] = squared_gap(sorted_.row(places[at]), centroids_.centres.row(group));
        if (group != own) ceiling = std::min(ceiling, floors[group] + centroids_.variances[group]);
      }
      for (Index group = 0; group < members_.parts(); ++group) {
        if (group == own || floors[group] <= ceiling) visitors[group].push_back(at);
      }
    }
    return visitors;
  }

  void visit(Range groups, std::span<const Row> places, std::span<const Row> visitors,
             std::span<RowSilhouette> found) const {
    for (Index first = 0; first < std::ssize(visitors); first += QueryTile::kQueries) {
      const auto in_tile =
          visitors.subspan(first, std::min(QueryTile::kQueries, std::ssize(visitors) - first));
      QueryTile::PerQuery<Row> queries{};
      std::ranges::transform(in_tile, queries.begin(), [&](Row at) { return places[at]; });
      const QueryTile tile(sorted_, std::span(queries).first(in_tile.size()));
      for (Index group = groups.begin; group < groups.end; ++group) {
        const QueryTile::PerQuery<double> sums = sums_to_class(tile, group);
        for (std::size_t query = 0; query < in_tile.size(); ++query) {
          found[in_tile[query]].add(queries[query], members_[group], sums[query]);
        }
      }
    }
  }

  QueryTile::PerQuery<double> sums_to_class(const QueryTile& tile, Index group) const {
    const Range met = met_members_[group];
    QueryTile::PerQuery<double> sums = tile.distance_sums(met_rows_.slice(met.begin, met.size()));
    for (double& sum : sums)
      sum *= static_cast<double>(members_[group].size()) / static_cast<double>(met.size());
    return sums;
  }

  MatrixView<const float> sorted_;
  const Partition& members_;
  /// All rows, or the sample that stands for them.
  MatrixView<const float> met_rows_;
  const Partition& met_members_;
  Centroids centroids_;
};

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
  constexpr float kFarthestValue = 1024;
  const Index rows = sorted.rows();
  if (rows * members.parts() > kMostSums || !has_large_classes(members)) return std::nullopt;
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

std::vector<double> silhouettes_of(MatrixView<const float> sorted, const Partition& members) {
  std::vector<double> silhouettes(sorted.rows());
  NearClasses(sorted, members, nullptr).take_silhouettes(numbers_of({0, sorted.rows()}), silhouettes);
  return silhouettes;
}

Buffer<double> shared_silhouettes(const Comm& comm, MatrixView<const float> sorted, const Partition& members,
                                  std::span<const Row> places, const ClassSample* sample) {
  // Enough to fill the tiles of the classes that only some of them visit.
  constexpr Index kPlacesInBlock = 256;
  const NearClasses near(sorted, members, sample);
  if (sample == nullptr && std::ssize(places) == sorted.rows() && near.share_compared() > 0.5) {
    if (auto all = mutual_silhouettes(comm, sorted, members)) return std::move(*all);
  }
  return shared_terms(comm, std::ssize(places), kPlacesInBlock, [&](Range block, std::span<double> out) {
    near.take_silhouettes(places.subspan(block.begin, block.size()), out);
  });
}

}  // namespace flatland::quality
