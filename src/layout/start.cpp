#include "layout/start.hpp"

#include <cmath>
#include <numeric>

#include "core/statistics.hpp"

namespace flatland {
namespace {

using Axes = std::vector<std::vector<double>>;

/// The coordinates of a sample, axis by axis, the same on every rank.
Axes sample_axes(const Context& context, const Partition& owners, const Matrix<float>& map) {
  constexpr Index kSampleRows = 2048;
  const std::vector<Row> rows = context.random("start sample").sample(owners.rows(), kSampleRows);
  const Matrix<float> sample = share_rows<float>(context.comm, map, owners[context.comm.rank()], rows);
  Axes axes(map.cols(), std::vector<double>(rows.size()));
  for (Index row = 0; row < sample.rows(); ++row) {
    for (Index dim = 0; dim < map.cols(); ++dim) axes[dim][row] = sample(row, dim);
  }
  return axes;
}

double inner(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / static_cast<double>(a.size());
}

/// Gram-Schmidt, with the factors taken from a sample. Without it, all axes would turn the same way.
void whiten(const Context& context, const Partition& owners, Matrix<float>& map) {
  Axes axes = sample_axes(context, owners, map);
  const Index dims = map.cols();
  std::vector<double> means(dims);
  Matrix<double> factors(dims, dims);
  for (Index dim = 0; dim < dims; ++dim) {
    std::vector<double>& axis = axes[dim];
    means[dim] = std::reduce(axis.begin(), axis.end()) / static_cast<double>(axis.size());
    for (double& value : axis) value -= means[dim];
    for (Index earlier = 0; earlier < dim; ++earlier) {
      factors(dim, earlier) = inner(axis, axes[earlier]);
      for (std::size_t at = 0; at < axis.size(); ++at) axis[at] -= factors(dim, earlier) * axes[earlier][at];
    }
    factors(dim, dim) = 1 / (std::sqrt(inner(axis, axis)) + 1e-9);
    for (double& value : axis) value *= factors(dim, dim);
  }
  for_rows(map.rows(), [&](Index row) {
    for (Index dim = 0; dim < dims; ++dim) {
      double value = map(row, dim) - means[dim];
      for (Index earlier = 0; earlier < dim; ++earlier) value -= factors(dim, earlier) * map(row, earlier);
      map(row, dim) = static_cast<float>(value * factors(dim, dim));
    }
  });
}

/// Heavy-ball descent on the graph's Laplacian, which damps all but its lowest modes.
void diffuse(const EdgeTable& edges, const Ghosts& ghosts, Matrix<float>& map) {
  constexpr int kSteps = 20;
  constexpr float kRate = 1.4F;
  constexpr float kMomentum = 0.7F;
  Buffer<float> strengths(map.rows(), 0.0F);
  Matrix<float> velocity(map.rows(), map.cols(), 0.0F);
  Matrix<float> known;
  for (int step = 0; step < kSteps; ++step) {
    ghosts.share(map, known);
    for_windows(map.rows(), [&](Range rows) {
      const kernels::Pairs pairs = edges.pairs(map, known, rows, Edges::kHeavy);
      const auto own_strengths = std::span(strengths).subspan(rows.begin, rows.size());
      if (step == 0) {
        sum_pair_law({}, pairs, own_strengths.data());
        for (float& strength : own_strengths) strength = strength > 1e-30F ? kRate / strength : 0;
      }
      const MatrixView<float> moves = velocity.view().slice(rows.begin, rows.size());
      for (float& move : moves.values()) move *= kMomentum;
      add_pair_forces({}, pairs, own_strengths.data(), moves);
      std::ranges::transform(moves.values(), map.values().subspan(rows.begin * map.cols()),
                             &map(rows.begin, 0), std::plus());
    });
  }
}

/// Smoothing leaves small pieces of the graph far out, and no force would bring them back. This draws in the
/// values beyond 1, and keeps their order.
void draw_in(Matrix<float>& map) {
  constexpr float kRoom = 0.15F;
  for_rows(map.size(), [&](Index at) {
    float& value = map.data()[at];
    if (std::abs(value) > 1)
      value = std::copysign(1 + kRoom * std::log1p((std::abs(value) - 1) / kRoom), value);
  });
}

}  // namespace

Matrix<float> random_start(const Context& context, Range own_rows, Index dims) {
  const Random random = context.random("random start");
  Matrix<float> map(own_rows.size(), dims);
  for_rows(map.size(), [&](Index at) {
    map.data()[at] = static_cast<float>(random.at(own_rows.begin * dims + at).normal());
  });
  return map;
}

void fit_start(const Context& context, const Partition& owners, float radius, Matrix<float>& map) {
  constexpr double kFarthest = 4;
  constexpr double kNoise = 1e-3;
  std::vector<double> medians;
  double reach = 0;
  double widest = 0;
  for (std::vector<double>& axis : sample_axes(context, owners, map)) {
    medians.push_back(quantile(axis, 0.5));
    for (double& value : axis) value = std::abs(value - medians.back());
    reach = std::max(reach, quantile(axis, 0.9));
    widest = std::max(widest, std::ranges::max(axis));
  }
  // Most points may coincide.
  if (reach == 0) reach = widest > 0 ? widest : 1;
  const Random random = context.random("start noise");
  const Index first_row = owners[context.comm.rank()].begin;
  for_rows(map.rows(), [&](Index row) {
    for (Index dim = 0; dim < map.cols(); ++dim) {
      const double value = std::clamp((map(row, dim) - medians[dim]) / reach, -kFarthest, kFarthest);
      const double noise = kNoise * (random.at(first_row + row).at(dim).uniform() - 0.5);
      map(row, dim) = static_cast<float>(radius * (value + noise));
    }
  });
}

void smooth_start(const Context& context, const Partition& owners, const EdgeTable& edges,
                  const Ghosts& ghosts, int rounds, Matrix<float>& map) {
  fit_start(context, owners, 1, map);
  for (int round = 0; round < rounds; ++round) {
    diffuse(edges, ghosts, map);
    whiten(context, owners, map);
  }
  fit_start(context, owners, 1, map);
  draw_in(map);
}

}  // namespace flatland
