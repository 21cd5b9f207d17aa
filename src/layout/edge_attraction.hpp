#pragma once

#include <array>

#include "layout/objective.hpp"

namespace flatland {

/// Every edge pulls its row towards its other end.
class EdgeAttraction : public ForceTerm {
 public:
  EdgeAttraction(const Graph& graph, kernels::PairLaw law, Strength strength)
      : edges_(std::make_shared<EdgeTable>(graph)), law_(law), strength_(std::move(strength)) {}

  std::span<Row> rows_read() override { return edges_->columns(); }
  std::shared_ptr<const EdgeTable> edges() const override { return edges_; }
  void prepare(const Epoch& epoch) override { strengths_.fill(strength_(epoch.number)); }

  void add(const Epoch& epoch, Range window, MatrixView<float> forces) override {
    if (strengths_[0] == 0) return;
    add_pair_forces(law_, edges_->pairs(epoch.own, epoch.known, window), strengths_.data(), forces);
  }

 private:
  std::shared_ptr<EdgeTable> edges_;
  kernels::PairLaw law_;
  Strength strength_;
  std::array<float, kWindowRows> strengths_{};
};

}  // namespace flatland
