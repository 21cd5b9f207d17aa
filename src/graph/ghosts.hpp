#pragma once

#include <optional>
#include <string_view>

#include "comm/rows.hpp"

namespace flatland {

enum class Exchange {
  /// Every rank gets every row.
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
  void plan_halo(const Partition& owners, std::vector<Row> remote);
  void fetch_halo(MatrixView<const float> own, MatrixView<float> remote) const;

  Comm comm_;
  Range own_rows_;
  /// Where the own rows stand among the known ones.
  Range own_places_;
  Index known_rows_;
  std::optional<RowRoute> halo_;
  /// Rows that most ranks want, such as landmarks, ascending. One reduction shares them, in place of a
  /// message from each owner to every rank.
  Buffer<Row> common_rows_;
  /// For those that this rank wants: the places among the common rows, and among the remote ones.
  std::vector<std::pair<Row, Row>> common_places_;
};

}  // namespace flatland
