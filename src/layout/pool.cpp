#include "layout/pool.hpp"

#include <array>

namespace flatland {
namespace {

/// Repeats the first `count` places of each of the pool's rows to its end.
void wrap_round(Matrix<float>& pool, Index count) {
  for (Index dim = 0; dim < pool.rows(); ++dim) {
    for (Index at = count; at < pool.cols(); ++at) pool(dim, at) = pool(dim, at - count);
  }
}

}  // namespace

Matrix<float> share_pool(const Epoch& epoch, MatrixView<const float> own, std::span<const Row> rows,
                         Index overhang) {
  Matrix<float> pool(own.cols(), std::ssize(rows) + overhang + kernels::kPartnerPadding, 0.0F);
  for (Index at = 0; at < std::ssize(rows); ++at) {
    if (!epoch.own_rows.contains(rows[at])) continue;
    for (Index dim = 0; dim < own.cols(); ++dim) pool(dim, at) = own(rows[at] - epoch.own_rows.begin, dim);
  }
  epoch.context.comm.merge_disjoint(pool.values());
  wrap_round(pool, std::ssize(rows));
  return pool;
}

void PoolRepulsion::draw_own_rows(const Epoch& epoch, Random random) {
  const Index count = std::ssize(places_);
  const Range own = epoch.own_rows;
  const Random draws = random.at(0);
  const Index turn = random.at(1).below(count);
  const auto stretch_begin = [&](Index stretch) { return epoch.all_rows * stretch / count; };
  for (Index stretch = own.begin * count / epoch.all_rows; stretch_begin(stretch) < own.end; ++stretch) {
    const Index begin = stretch_begin(stretch);
    const Index row = begin + draws.at(stretch).below(stretch_begin(stretch + 1) - begin);
    if (!own.contains(row)) continue;
    const Row place = places_[(stretch + turn) % count];
    for (Index dim = 0; dim < epoch.own.cols(); ++dim) pool_(dim, place) = epoch.own(row - own.begin, dim);
    if (popularity_) pool_(epoch.own.cols(), place) = (*popularity_)[row - own.begin];
  }
}

void PoolRepulsion::prepare(const Epoch& epoch) {
  const Index dims = epoch.own.cols();
  if (places_.empty()) {
    const Index count = std::min(epoch.all_rows, kPoolRows);
    places_ = epoch.context.random("pool order").shuffled_sample(count, count);
    pool_ = {dims + 1, count + run_length_ + kernels::kPartnerPadding, 1.0F};
  }
  const std::span<float> shared = pool_.view().slice(0, popularity_ ? dims + 1 : dims).values();
  std::ranges::fill(shared, 0.0F);
  const Random random = epoch.context.random("negatives").at(epoch.number);
  draw_own_rows(epoch, random.at(0));
  epoch.context.comm.merge_disjoint(shared);
  wrap_round(pool_, std::ssize(places_));
  run_starts_ = random.at(1);
}

void PoolRepulsion::add(const Epoch& epoch, Range rows, MatrixView<float> forces) {
  std::array<Range, kMostRows> runs;
  std::array<float, kMostRows> strengths;
  const float share = -1 / static_cast<float>(run_length_);
  for (Index at = 0; at < rows.size(); ++at) {
    const Index start = run_starts_->at(epoch.own_rows.begin + rows.begin + at).below(std::ssize(places_));
    runs[at] = {start, start + run_length_};
    strengths[at] = share * negatives_[rows.begin + at];
  }
  const Index dims = forces.cols();
  add_pair_forces(law_, {epoch.anchors(rows), pool_.view().slice(0, dims), &pool_(dims, 0), runs.data()},
                  strengths.data(), forces);
}

}  // namespace flatland
