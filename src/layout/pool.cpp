#include "layout/pool.hpp"

#include <numeric>

namespace flatland {
namespace {

/// A prime, between the places of a run. Rows that are neighbours in the order then share few negatives.
constexpr Index kRunStride = 17;

/// Repeats the first `count` places of each of the pool's rows to its end.
void wrap_round(Matrix<float>& pool, Index count) {
  for (Index dim = 0; dim < pool.rows(); ++dim) {
    for (Index at = count; at < pool.cols(); ++at) pool(dim, at) = pool(dim, at - count);
  }
}

}  // namespace

Matrix<float> share_pool(const Epoch& epoch, std::span<const Row> rows, Index overhang,
                         const std::function<float(Index own_row)>& last_value) {
  const Index dims = epoch.own.cols();
  Matrix<float> pool(dims + (last_value ? 1 : 0), std::ssize(rows) + overhang + kernels::kSliceLanes, 0.0F);
  for (Index at = 0; at < std::ssize(rows); ++at) {
    if (!epoch.own_rows.contains(rows[at])) continue;
    const Index row = rows[at] - epoch.own_rows.begin;
    for (Index dim = 0; dim < dims; ++dim) pool(dim, at) = epoch.own(row, dim);
    if (last_value) pool(dims, at) = last_value(row);
  }
  epoch.context.comm.merge_disjoint(pool.values());
  wrap_round(pool, std::ssize(rows));
  return pool;
}

PoolRuns::PoolRuns(const Epoch& epoch, Range window, Shape shape, Index turn)
    : anchors_(epoch.anchors(window)), stride_(shape.stride) {
  for (Index first = 0; first < window.size(); first += kernels::kSliceLanes) {
    kernels::Slice& slice = slices_[first / kernels::kSliceLanes];
    slice.lanes = static_cast<std::int32_t>(std::min(kernels::kSliceLanes, window.size() - first));
    std::iota(slice.anchors.begin(), slice.anchors.begin() + slice.lanes, first);
    slice.steps = static_cast<std::int32_t>(shape.steps);
    slice.first = (epoch.own_rows.begin + window.begin + first + turn) % shape.pool_rows;
  }
}

PoolRepulsion::PoolRepulsion(kernels::PairLaw law, Index run_length, Buffer<float> strengths,
                             std::optional<Buffer<float>> popularity)
    : law_(law),
      run_length_(run_length),
      strengths_(std::move(strengths)),
      popularity_(std::move(popularity)) {
  const float share = -1 / static_cast<float>(run_length);
  for (float& strength : strengths_) strength *= share;
}

void PoolRepulsion::draw_own_rows(const Epoch& epoch, Random random) {
  const Index count = std::ssize(places_);
  const Range own = epoch.own_rows;
  const std::vector<Row> rows = random.at(0).sample(epoch.all_rows, count, own);
  if (rows.empty()) return;
  const Index first_stretch = ((rows[0] + 1) * count - 1) / epoch.all_rows;
  Index next = (first_stretch + random.at(1).below(count)) % count;
  for (const Row row : rows) {
    const Row place = places_[std::exchange(next, next + 1 == count ? 0 : next + 1)];
    for (Index dim = 0; dim < epoch.own.cols(); ++dim) pool_(dim, place) = epoch.own(row - own.begin, dim);
    if (popularity_) pool_(epoch.own.cols(), place) = (*popularity_)[row - own.begin];
  }
}

void PoolRepulsion::prepare(const Epoch& epoch) {
  const Index dims = epoch.own.cols();
  if (places_.empty()) {
    const Index count = std::min(epoch.all_rows, kPoolRows);
    places_ = epoch.context.random("pool order").shuffled_sample(count, count);
    pool_ = {dims + 1, count + run_length_ * kRunStride + kernels::kSliceLanes, 1.0F};
  }
  const std::span<float> shared = pool_.view().slice(0, popularity_ ? dims + 1 : dims).values();
  std::ranges::fill(shared, 0.0F);
  const Random random = epoch.context.random("negatives").at(epoch.number);
  draw_own_rows(epoch, random.at(0));
  epoch.context.comm.merge_disjoint(shared);
  wrap_round(pool_, std::ssize(places_));
  turn_ = random.at(1).below(std::ssize(places_));
}

void PoolRepulsion::add(const Epoch& epoch, Range rows, MatrixView<float> forces) {
  add_scaled(epoch, rows, &strengths_[rows.begin], forces);
}

void PoolRepulsion::write_field(const Epoch& epoch, Range rows, MatrixView<float> field) const {
  std::array<float, kWindowRows> ones;
  ones.fill(1);
  std::ranges::fill(field.values(), 0.0F);
  add_scaled(epoch, rows, ones.data(), field);
}

void PoolRepulsion::add_field(Range rows, MatrixView<const float> field, MatrixView<float> forces) const {
  with_width(forces.cols(), [&](auto dims) {
    for (Index row = 0; row < rows.size(); ++row) {
      const float strength = strengths_[rows.begin + row];
      for (Index at = row * dims; at < (row + 1) * dims; ++at)
        forces.data()[at] += strength * field.data()[at];
    }
  });
}

void PoolRepulsion::add_scaled(const Epoch& epoch, Range rows, const float* strengths,
                               MatrixView<float> forces) const {
  const Index dims = forces.cols();
  // In a pool that the stride divides, a run would come back to the same few points.
  const Index stride = std::ssize(places_) % kRunStride == 0 ? 1 : kRunStride;
  const PoolRuns runs(epoch, rows, {std::ssize(places_), run_length_, stride}, turn_);
  add_pair_forces(law_, runs.pairs(pool_.view().slice(0, dims), &pool_(dims, 0)), strengths, forces);
}

}  // namespace flatland
