#pragma once

#include "kernels/forces.hpp"
#include "layout/objective.hpp"

namespace flatland {

/// Few enough points to stay in the cache.
inline constexpr Index kPoolRows = 4096;

/// Collective. Some rows of the map as a kernels::Pool, the same on every rank. The list repeats for
/// `overhang` more places, so that a run of that length may start at any row. Each row's owner may add a last
/// value to it.
Matrix<float> share_pool(const Epoch& epoch, std::span<const Row> rows, Index overhang,
                         const std::function<float(Index own_row)>& last_value = {});

/// The pairs of a window's rows with runs of a pool that wraps round. Row r's run starts at place r + turn,
/// so that the partners of a slice lie side by side.
class PoolRuns {
 public:
  struct Shape {
    Index pool_rows;
    Index steps;
    Index stride;
  };

  PoolRuns(const Epoch& epoch, Range window, Shape shape, Index turn);

  /// Valid while this object lives.
  kernels::Pairs pairs(kernels::Pool pool, const float* weights) const {
    return {anchors_, std::span(slices_).first(divide_up(anchors_.rows(), kernels::kSliceLanes)), stride_,
            weights, pool};
  }

 private:
  MatrixView<const float> anchors_;
  Index stride_;
  std::array<kernels::Slice, kWindowRows / kernels::kSliceLanes> slices_;
};

/// Negative sampling without a gather: each epoch draws one pool of points, and each row is repelled by a
/// random run of it.
class PoolRepulsion : public FieldTerm {
 public:
  /// A row is repelled with `strengths[row]` times the mean force of `run_length` points, which are drawn in
  /// proportion to `popularity`. That has a mean of 1, or is empty for uniform draws.
  PoolRepulsion(kernels::PairLaw law, Index run_length, Buffer<float> strengths,
                std::optional<Buffer<float>> popularity = std::nullopt);

  void prepare(const Epoch& epoch) override;
  void add(const Epoch& epoch, Range rows, MatrixView<float> forces) override;
  void write_field(const Epoch& epoch, Range rows, MatrixView<float> field) const override;
  void add_field(Range rows, MatrixView<const float> field, MatrixView<float> forces) const override;

 private:
  void add_scaled(const Epoch& epoch, Range rows, const float* strengths, MatrixView<float> forces) const;

  /// The pool has a random row from each of as many equal stretches. A rank draws only in those that it
  /// holds.
  void draw_own_rows(const Epoch& epoch, Random random);

  kernels::PairLaw law_;
  Index run_length_;
  /// Of one pair of each row.
  Buffer<float> strengths_;
  std::optional<Buffer<float>> popularity_;
  /// A fixed shuffle, which each epoch enters at a random turn, gives each stretch its place in the pool.
  std::vector<Row> places_;
  /// A row for each axis, and one for the weights.
  Matrix<float> pool_;
  Index turn_ = 0;
};

}  // namespace flatland
