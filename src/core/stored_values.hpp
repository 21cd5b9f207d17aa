#pragma once

#include "core/partition.hpp"
#include "flatland/matrix.hpp"

namespace flatland {

// Both call visitor(column, value) for what Points::visit() holds of some rows.

template <class T, class Visitor>
void for_stored(MatrixView<const T> dense, Range rows, Visitor visitor) {
  for (Index row = rows.begin; row < rows.end; ++row) {
    const T* values = dense.row(row).data();
    for (Index col = 0; col < dense.cols(); ++col) visitor(col, values[col]);
  }
}

template <class T, class Visitor>
void for_stored(const SparseRows<T>* sparse, Range rows, Visitor visitor) {
  for (Index at = sparse->offsets[rows.begin]; at < sparse->offsets[rows.end]; ++at) {
    visitor(sparse->columns[at], sparse->values[at]);
  }
}

}  // namespace flatland
