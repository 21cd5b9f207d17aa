#include "app/inputs/synthetic.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/bounds.hpp"
#include "core/fail.hpp"

namespace flatland::app {
namespace {

constexpr Index kMostClusters = 1'000'000;
constexpr int kSheetDims = 4;
constexpr int kRollStripes = 10;

/// What all rows of a data set share.
struct Scene {
  Matrix<float> centres;
  /// For sheets: a row for each column, which mixes the sheet's own coordinates.
  Matrix<float> bends;
};

/// Fills a row and returns its label.
using DrawRow = std::int32_t (*)(const Scene& scene, Random random, Index row, std::span<float> values);

std::int32_t draw_uniform(const Scene& /*scene*/, Random random, Index /*row*/, std::span<float> values) {
  for (Index col = 0; col < std::ssize(values); ++col)
    values[col] = static_cast<float>(random.at(col).uniform());
  return Labels::kMissing;
}

std::int32_t draw_gaussian(const Scene& /*scene*/, Random random, Index /*row*/, std::span<float> values) {
  for (Index col = 0; col < std::ssize(values); ++col)
    values[col] = static_cast<float>(random.at(col).normal());
  return Labels::kMissing;
}

std::int32_t draw_blob(const Scene& scene, Random random, Index row, std::span<float> values) {
  const Index cluster = row % scene.centres.rows();
  draw_gaussian(scene, random, row, values);
  for (Index col = 0; col < std::ssize(values); ++col) values[col] += scene.centres(cluster, col);
  return static_cast<std::int32_t>(cluster);
}

std::int32_t draw_sheet(const Scene& scene, Random random, Index row, std::span<float> values) {
  const Index cluster = row % scene.centres.rows();
  std::array<float, kSheetDims> place{};
  draw_gaussian(scene, random, row, place);
  for (Index col = 0; col < std::ssize(values); ++col) {
    auto angle = static_cast<float>(cluster + col);
    for (int axis = 0; axis < kSheetDims; ++axis) angle += scene.bends(col, axis) * place[axis] / kSheetDims;
    values[col] = scene.centres(cluster, col) + std::numbers::sqrt2_v<float> * std::sin(angle);
  }
  return static_cast<std::int32_t>(cluster);
}

std::int32_t draw_swiss_roll(const Scene& /*scene*/, Random random, Index /*row*/, std::span<float> values) {
  constexpr double kWidth = 21;
  const double along = random.at(0).uniform();
  const double angle = 1.5 * std::numbers::pi * (1 + 2 * along);
  std::ranges::fill(values, 0.0F);
  values[0] = static_cast<float>(angle * std::cos(angle));
  values[1] = static_cast<float>(kWidth * random.at(1).uniform());
  values[2] = static_cast<float>(angle * std::sin(angle));
  return static_cast<std::int32_t>(along * kRollStripes);
}

struct SyntheticKind {
  enum Classes { kNone, kClusters, kStripes };

  std::string_view name;
  DrawRow draw;
  Classes classes;
  int least_dims = 1;
};

constexpr auto kSyntheticKinds = std::to_array<SyntheticKind>({
    {"uniform", draw_uniform, SyntheticKind::kNone},
    {"gaussian", draw_gaussian, SyntheticKind::kNone},
    {"blobs", draw_blob, SyntheticKind::kClusters},
    {"sheets", draw_sheet, SyntheticKind::kClusters},
    {"swiss-roll", draw_swiss_roll, SyntheticKind::kStripes, 3},
});

Matrix<float> normal_matrix(Random random, Index rows, Index cols, double deviation) {
  Matrix<float> matrix(rows, cols);
  for (Index at = 0; at < matrix.size(); ++at) {
    matrix.data()[at] = static_cast<float>(deviation * random.at(at).normal());
  }
  return matrix;
}

/// Corners of a simplex, or where that does not fit, nodes of a grid: the nearest two lie `separation` apart.
Matrix<float> cluster_centres(Random random, const SyntheticOptions& options) {
  Matrix<float> centres(options.clusters, options.dims, 0.0F);
  if (options.clusters <= options.dims) {
    const std::vector<Row> axes = random.shuffled_sample(options.dims, options.clusters);
    for (Index cluster = 0; cluster < options.clusters; ++cluster) {
      centres(cluster, axes[cluster]) = static_cast<float>(options.separation / std::numbers::sqrt2);
    }
    return centres;
  }
  const auto side = static_cast<Index>(std::ceil(std::pow(options.clusters, 1.0 / options.dims)));
  for (Index cluster = 0; cluster < options.clusters; ++cluster) {
    for (Index col = 0, rest = cluster; col < options.dims; ++col, rest /= side) {
      centres(cluster, col) = static_cast<float>(options.separation * static_cast<double>(rest % side));
    }
  }
  return centres;
}

}  // namespace

std::vector<std::string> synthetic_kinds() {
  std::vector<std::string> names(kSyntheticKinds.size());
  std::ranges::transform(kSyntheticKinds, names.begin(), &SyntheticKind::name);
  return names;
}

io::Input synthesize(const Context& context, std::string_view kind, const SyntheticOptions& options) {
  const SyntheticKind& chosen = find_named(kSyntheticKinds, kind, "kind");
  check_between("--rows", options.rows, 1, kMaxRows);
  check_between("--dims", options.dims, chosen.least_dims, io::kMaxColumns);
  check_between("--clusters", options.clusters, 1, kMostClusters);

  const Phase phase(context, "generate");
  const Scene scene{cluster_centres(context.random("centres"), options),
                    normal_matrix(context.random("bends"), options.dims, kSheetDims, 1)};
  const Range own = Partition::even(options.rows, context.comm.size())[context.comm.rank()];
  Matrix<float> points(own.size(), options.dims);
  std::vector<std::int32_t> codes(own.size());
  const Random random = context.random("generated rows");
  for_rows(own.size(), [&](Index row) {
    codes[row] = chosen.draw(scene, random.at(own.begin + row), own.begin + row, points.row(row));
  });

  io::Input input;
  input.points = std::move(points);
  input.rows = options.rows;
  if (chosen.classes == SyntheticKind::kNone) return input;
  input.labels.codes = std::move(codes);
  const int classes = chosen.classes == SyntheticKind::kStripes ? kRollStripes : options.clusters;
  for (int label = 0; label < classes; ++label) input.labels.names.push_back(std::to_string(label));
  return input;
}

}  // namespace flatland::app
