#pragma once

#include "layout/objective.hpp"

namespace flatland {

/// Triplets, each stored once with its anchor. Far partners come from one fixed pool, so that no rank needs
/// the whole map.
struct TripletSet {
  /// The near partners: the same number in each row, a multiple of kernels::kSliceLanes.
  Graph near;
  Index near_count = 0;
  std::vector<Row> pool;
  /// Where each row's run of far partners starts in the pool, which wraps round.
  Buffer<Row> far_starts;
  /// Triplet t of a row joins its near partner t % near_count and its far partner t. A negative weight swaps
  /// them.
  Matrix<float> weights;
};

class TripletForces : public ForceTerm {
 public:
  explicit TripletForces(TripletSet triplets) : triplets_(std::move(triplets)) {}

  std::span<Row> rows_read() override { return triplets_.near.columns; }
  std::shared_ptr<const EdgeTable> edges() const override {
    return std::make_shared<EdgeTable>(triplets_.near);
  }
  void prepare(const Epoch& epoch) override;
  void add(const Epoch& epoch, Range rows, MatrixView<float> forces) override;

 private:
  TripletSet triplets_;
  Matrix<float> pool_;
};

}  // namespace flatland
