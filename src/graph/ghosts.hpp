#pragma once

#include <optional>
#include <string_view>

#include "comm/rows.hpp"

namespace flatland {

enum class Exchange {
  /// Every rank gets all the rows that any rank's edges touch from afar.
  kAllreduce,
  /// A rank gets only the rows that its edges touch.
  kHalo,
};

Exchange find_exchange(std::string_view name);

/// The rows that a rank knows: its own, and copies of other ranks' rows.
class Ghosts {
 public:
  /// Collective. Rewrites the row numbers in each list as places among the known rows.
  Ghosts(const Comm& comm, const Partition& owners, Exchange exchange,
         const std::vector<std::span<Row>>& lists);

  /// Collective. Fills `known` from each rank's own rows, and sizes it if need be.
  void share(MatrixView<const float> own, Matrix<float>& known) const;

 private:
  /// Returns the places of the other ranks' rows that this one wants.
  std::vector<Row> plan(const Partition& owners, Exchange exchange, std::span<const Row> wanted);

  Comm comm_;
  /// The known rows are the own ones, then the common ones, which one reduction shares, and then the halo.
  Range common_;
  Range halo_;
  /// This rank's common rows, and their first place among the known ones.
  Buffer<Row> own_common_;
  Index first_own_common_ = 0;
  std::optional<RowRoute> halo_route_;
};

}  // namespace flatland
