#pragma once

#include "app/inputs/input_arguments.hpp"
#include "app/sizing/machine.hpp"
#include "app/sizing/memory_model.hpp"

namespace flatland::app {

/// The option --memory-per-node, and the refusal of a run that cannot fit.
class MemoryCheck {
 public:
  void declare(Arguments& arguments);

  /// What the option says, or else what this node has.
  MemoryLimit limit() const;

  /// Collective. Reads the input, unless the work on it cannot fit. That is known before reading where the
  /// format has a header, and otherwise right after.
  io::Input read(const Context& context, const InputArguments& input, const Workload& workload) const;

 private:
  void require_fit(const Comm& comm, const io::Shape& shape, const Workload& workload) const;

  std::optional<std::string> per_node_;
};

/// As in "it needs 16 ranks: 4 nodes with 4 each".
std::string node_advice(const MemoryModel& model, double node_bytes, Index ranks_per_node);

}  // namespace flatland::app
