#pragma once

#include <array>

#include "layout/objective.hpp"

namespace flatland {

/// The epochs that arrange a map, and for which its heavy edges suffice. The rest settle it with all edges.
inline int heavy_epochs(int epochs) {
  return static_cast<int>(0.6 * epochs);
}

/// Every edge pulls its row towards its other end.
class EdgeAttraction : public ForceTerm {
 public:
  /// For the first `heavy_epochs`, only the heavy edges pull, but with the weight of all.
  EdgeAttraction(Graph graph, kernels::PairLaw law, Strength strength, int heavy_epochs = 0)
      : edges_(std::make_shared<EdgeTable>(std::move(graph), heavy_epochs > 0 ? Edges::kHeavy : Edges::kAll)),
        law_(law),
        strength_(std::move(strength)),
        heavy_epochs_(heavy_epochs) {}

  std::vector<std::span<Row>> rows_read() override { return {edges_->columns()}; }
  std::shared_ptr<const EdgeTable> edges() const override { return edges_; }
  void prepare(const Epoch& epoch) override { present_strength_ = strength_(epoch.number); }

  void add(const Epoch& epoch, Range window, MatrixView<float> forces) override {
    if (present_strength_ == 0) return;
    const Edges pulling = epoch.number < heavy_epochs_ ? Edges::kHeavy : Edges::kAll;
    std::array<float, kWindowRows> strengths;
    strengths.fill(present_strength_);
    if (pulling == Edges::kHeavy) {
      std::ranges::transform(strengths, edges_->heavy_gains().subspan(window.begin, window.size()),
                             strengths.begin(), std::multiplies());
    }
    add_pair_forces(law_, edges_->pairs(epoch.own, epoch.known, window, pulling), strengths.data(), forces);
  }

 private:
  std::shared_ptr<EdgeTable> edges_;
  kernels::PairLaw law_;
  Strength strength_;
  int heavy_epochs_;
  float present_strength_ = 0;
};

}  // namespace flatland
