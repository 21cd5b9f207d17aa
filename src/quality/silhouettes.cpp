#include "quality/silhouettes.hpp"

#include <algorithm>
#include <limits>

#include "kernels/query_tiles.hpp"

namespace flatland::quality {
namespace {

using kernels::QueryTile;

void tile_silhouettes(MatrixView<const float> sorted, const Partition& members, std::span<const Row> places,
                      std::span<double> silhouettes, const ClassSample* sample) {
  const QueryTile tile(sorted, places);
  QueryTile::PerQuery<double> own{};
  QueryTile::PerQuery<double> nearest_other{};
  nearest_other.fill(std::numeric_limits<double>::infinity());
  for (Index group = 0; group < members.parts(); ++group) {
    const Range rows = members[group];
    const auto size = static_cast<double>(rows.size());
    const Range met = sample != nullptr ? sample->members[group] : rows;
    QueryTile::PerQuery<double> sums =
        tile.distance_sums((sample != nullptr ? sample->rows.view() : sorted).slice(met.begin, met.size()));
    for (double& sum : sums) sum *= size / static_cast<double>(met.size());
    for (std::size_t query = 0; query < places.size(); ++query) {
      if (rows.contains(places[query])) {
        own[query] = sums[query] / std::max(size - 1, 1.0);
      } else {
        nearest_other[query] = std::min(nearest_other[query], sums[query] / size);
      }
    }
  }
  for (std::size_t query = 0; query < places.size(); ++query) {
    const bool alone = members[members.owner(places[query])].size() == 1;
    const double larger = std::max(own[query], nearest_other[query]);
    silhouettes[query] = alone || larger == 0 ? 0 : (nearest_other[query] - own[query]) / larger;
  }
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

}  // namespace flatland::quality
