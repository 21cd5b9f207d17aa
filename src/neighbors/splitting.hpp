#pragma once

#include "comm/comm.hpp"
#include "flatland/matrix.hpp"

namespace flatland {

/// An order of rows in which near ones stand together.
struct SplitOrder {
  Buffer<Row> rows;
  /// Of places in that order.
  Partition groups;
};

/// Collective, for rows that every rank holds. Splits them in two again and again; a group is the first part
/// that has at most `largest_group` rows. A rank makes only the splits that lead to its share of the places.
SplitOrder order_by_splitting(const Comm& comm, MatrixView<const float> rows, Index largest_group);

void write_mean(MatrixView<const float> rows, std::span<const Row> chosen, std::span<float> mean);

}  // namespace flatland
