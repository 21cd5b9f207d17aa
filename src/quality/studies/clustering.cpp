#include "quality/studies/clustering.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "comm/rows.hpp"
#include "core/statistics.hpp"
#include "neighbors/row_source.hpp"
#include "quality/classes.hpp"
#include "quality/sampling.hpp"
#include "quality/silhouettes.hpp"

namespace flatland::quality {
namespace {

constexpr Index kClusteredRows = 1500;
constexpr Index kMostClusters = 24;
constexpr int kMeansRounds = 20;

/// Greedy k-means++: each centre is the best of a few rows, drawn by their squared distance from the others.
Matrix<double> seed_centres(MatrixView<const float> map, Index k, Random random) {
  constexpr int kCandidates = 4;
  Matrix<double> centres(k, map.cols());
  std::vector<double> gaps(map.rows(), std::numeric_limits<float>::max());
  std::vector<double> running(map.rows());
  for (Index centre = 0; centre < k; ++centre) {
    std::partial_sum(gaps.begin(), gaps.end(), running.begin());
    std::vector<double> best_gaps;
    double least = std::numeric_limits<double>::infinity();
    for (int candidate = 0; candidate < kCandidates; ++candidate) {
      const double drawn = running.back() * random.at(centre).at(candidate).uniform();
      const std::span<const float> chosen =
          map.row(std::ranges::lower_bound(running, drawn) - running.begin());
      std::vector<double> tried = gaps;
      for (Index row = 0; row < map.rows(); ++row)
        tried[row] = std::min(gaps[row], squared_gap(map.row(row), chosen));
      const double total = std::accumulate(tried.begin(), tried.end(), 0.0);
      if (total >= least) continue;
      least = total;
      best_gaps = std::move(tried);
      std::ranges::copy(chosen, centres.row(centre).begin());
    }
    gaps = std::move(best_gaps);
  }
  return centres;
}

std::int32_t nearest_centre(const Matrix<double>& centres, std::span<const float> point) {
  std::int32_t nearest = 0;
  double least = std::numeric_limits<double>::infinity();
  for (std::int32_t centre = 0; centre < centres.rows(); ++centre) {
    const double gap = squared_gap(point, centres.row(centre));
    nearest = gap < least ? centre : nearest;
    least = std::min(least, gap);
  }
  return nearest;
}

std::vector<std::int32_t> k_means(MatrixView<const float> map, Index k, Random random) {
  Matrix<double> centres = seed_centres(map, k, random);
  std::vector<std::int32_t> codes(map.rows());
  for (int round = 0; round < kMeansRounds; ++round) {
    Matrix<double> means(k, map.cols(), 0);
    std::vector<double> sizes(k, 0);
    for (Index row = 0; row < map.rows(); ++row) {
      const std::int32_t code = codes[row] = nearest_centre(centres, map.row(row));
      ++sizes[code];
      for (Index col = 0; col < map.cols(); ++col)
        means(code, col) += (map(row, col) - means(code, col)) / sizes[code];
    }
    if (means == centres) break;
    centres = std::move(means);
  }
  return codes;
}

/// A few stray points, split from all the rest, would have a silhouette near 1; they are no cluster.
double k_means_silhouette(MatrixView<const float> map, Index k, Random random) {
  const Classes classes(k_means(map, k, random), k);
  Index largest = 0;
  for (Index group = 0; group < classes.count(); ++group)
    largest = std::max(largest, classes.members[group].size());
  if (map.rows() - largest < std::max<Index>(2, map.rows() / 100)) return 0;
  return mean_of(silhouettes_of(classes.sorted(map), classes.members));
}

/// Leaves out the points that lie far from all others, such as the halo that TriMap draws round a cloud.
Matrix<float> without_strays(const Matrix<float>& map) {
  constexpr Index kCompanions = 5;
  constexpr double kMostSquaredReach = 4 * 4;
  if (map.rows() <= kCompanions) return map;
  std::vector<double> reaches(map.rows());
  std::vector<double> gaps(map.rows());
  for (Index row = 0; row < map.rows(); ++row) {
    for (Index other = 0; other < map.rows(); ++other)
      gaps[other] = squared_gap(map.row(row), map.row(other));
    std::partial_sort(gaps.begin(), gaps.begin() + kCompanions + 1, gaps.end());
    reaches[row] = gaps[kCompanions];
  }
  const double limit = kMostSquaredReach * quantile(reaches, 0.5);
  std::vector<Row> kept;
  for (Row row = 0; row < map.rows(); ++row) {
    if (reaches[row] <= limit || limit == 0) kept.push_back(row);
  }
  return RowSource::of(map).read(kept);
}

}  // namespace

Clustering clustering_of(const Context& context, MatrixView<const float> map, Index fewest_clusters) {
  const Partition owners = context.comm.partition(map.rows());
  const Random random = context.random("clustering");
  const Matrix<float> sample = without_strays(share_rows(context.comm, map, owners[context.comm.rank()],
                                                         random.at(0).sample(owners.rows(), kClusteredRows)));
  const Index most = std::clamp<Index>(sample.rows() / 10, 2, kMostClusters);
  const Index fewest = std::min(fewest_clusters, most);
  const Buffer<double> silhouettes = shared_terms(context.comm, most - fewest + 1, [&](Index at) {
    return k_means_silhouette(sample, fewest + at, random.at(fewest + at));
  });
  const auto best = std::ranges::max_element(silhouettes);
  return {*best, static_cast<int>(fewest + (best - silhouettes.begin()))};
}

}  // namespace flatland::quality
