#pragma once

#include "comm/numbering.hpp"
#include "comm/rows.hpp"

namespace flatland {

/// A distributed column of values, of which a rank holds its own rows' and those of the rows that it names.
template <class T>
class NearbyValues {
 public:
  /// Collective. `own` must outlive this object, and `named` may hold a row many times.
  NearbyValues(const Comm& comm, const Partition& owners, std::span<const T> own, std::span<const Row> named)
      : own_rows_(owners[comm.rank()]), own_(own) {
    if (comm.size() == 1) return;
    for (const Row row : named) {
      if (!own_rows_.contains(row)) remote_rows_.add(row);
    }
    remote_ = RowRoute(comm, owners, remote_rows_.keys()).fetch<T>(as_column(own));
  }

  T operator[](Row row) const {
    return own_rows_.contains(row) ? own_[row - own_rows_.begin] : remote_(remote_rows_[row], 0);
  }

 private:
  Range own_rows_;
  std::span<const T> own_;
  Numbering remote_rows_;
  Matrix<T> remote_;
};

}  // namespace flatland
