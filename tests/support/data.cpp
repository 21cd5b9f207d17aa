#include "support/data.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/random.hpp"

namespace flatland::testing {

Matrix<float> noise(Index rows, Index cols, std::uint64_t seed) {
  const Random random(seed, "test noise");
  Matrix<float> points(rows, cols);
  for (Index at = 0; at < points.size(); ++at) points.data()[at] = static_cast<float>(random.at(at).normal());
  return points;
}

Matrix<float> blobs(Index rows, Index cols, Index count, std::uint64_t seed) {
  const Matrix<float> centres = noise(count, cols, ~seed);
  Matrix<float> points = noise(rows, cols, seed);
  for (Index row = 0; row < rows; ++row) {
    for (Index col = 0; col < cols; ++col) points(row, col) += 8 * centres(row % count, col);
  }
  return points;
}

double squared_distance(std::span<const float> a, std::span<const float> b) {
  double sum = 0;
  for (std::size_t col = 0; col < a.size(); ++col)
    sum += (double{a[col]} - b[col]) * (double{a[col]} - b[col]);
  return sum;
}

double plain_distance(kernels::Distance distance, std::span<const float> a, std::span<const float> b) {
  if (distance == kernels::Distance::kSquaredEuclidean) return squared_distance(a, b);
  double manhattan = 0;
  double mismatches = 0;
  double either = 0;
  for (std::size_t col = 0; col < a.size(); ++col) {
    manhattan += std::abs(double{a[col]} - b[col]);
    mismatches += a[col] != b[col] ? 1 : 0;
    either += a[col] != 0 || b[col] != 0 ? 1 : 0;
  }
  if (distance == kernels::Distance::kManhattan) return manhattan;
  return distance == kernels::Distance::kJaccard && either > 0 ? mismatches / either : mismatches;
}

std::optional<std::filesystem::path> shared_file(std::string_view name) {
  auto path = std::filesystem::path(FLATLAND_SOURCE_DIR) / ".." / "shared" / name;
  if (std::filesystem::exists(path)) return path;
  fmt::print("Skipped: ../shared/{} is absent\n", name);
  return std::nullopt;
}

}  // namespace flatland::testing
