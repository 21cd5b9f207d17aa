#pragma once

#include <chrono>
#include <cmath>

#include "layout/objective.hpp"

namespace flatland {

/// Keeps the ranks of a node in step: those that were quicker in the last epochs evaluate the objective's
/// field for the first rows of those that were slower. No bit depends on who does. Every call is collective.
class Relief {
 public:
  Relief(const Context& context, const Partition& owners, Index dims, const Objective& objective);

  /// Sends the given rows away, and returns room for their forces.
  MatrixView<float> begin(const Epoch& epoch);
  /// Adds the field's force to those.
  void finish(const Epoch& epoch);

 private:
  /// The rows that a rank of the node holds, and how many of their windows it gives, or if negative takes.
  struct Member {
    Range rows;
    double surplus = 0;

    double windows() const { return std::floor(static_cast<double>(rows.size()) / kWindowRows); }
  };

  void evaluate_guests(const Epoch& epoch);
  void adjust_surpluses(std::span<const Index> busy_times);
  void plan();

  const FieldTerm* field_ = nullptr;
  std::optional<Comm> node_;
  std::vector<Member> members_;
  Partition given_;
  Partition taken_;
  /// The number among all rows of the first guest from each member.
  std::vector<Index> first_guests_;
  Matrix<float> guests_;
  Matrix<float> guest_fields_;
  Matrix<float> given_fields_;
  Matrix<float> given_forces_;
  std::chrono::steady_clock::time_point began_;
};

}  // namespace flatland
