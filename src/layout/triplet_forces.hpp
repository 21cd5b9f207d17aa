#pragma once

#include "comm/grouping.hpp"
#include "kernels/triplets.hpp"
#include "layout/objective.hpp"

namespace flatland {

/// Triplets, each stored once with its anchor. Far partners come from one fixed pool, so that no rank needs
/// the whole map.
struct TripletSet {
  /// A multiple of kernels::kSliceLanes for each row, its inliers first.
  Matrix<Row> near;
  Index inliers = 0;
  std::vector<Row> pool;
  /// Where each row's run of far partners starts in the pool, which wraps round.
  Buffer<Row> far_starts;
  /// Triplet t of a row joins its near partner t % near.cols() and its far partner t. A negative weight swaps
  /// them.
  Matrix<kernels::TripletWeight> weights;
};

class TripletForces : public ForceTerm {
 public:
  /// Collective.
  TripletForces(const Comm& comm, const Partition& owners, TripletSet triplets);

  std::vector<std::span<Row>> rows_read() override { return {triplets_.near.values(), listers_.items}; }
  std::shared_ptr<const EdgeTable> edges() const override;
  void prepare(const Epoch& epoch) override;
  void add(const Epoch& epoch, Range rows, MatrixView<float> forces) override;

 private:
  TripletSet triplets_;
  /// For each row, the rows that have it as an inlier.
  Grouped listers_;
  Matrix<float> pool_;
};

}  // namespace flatland
