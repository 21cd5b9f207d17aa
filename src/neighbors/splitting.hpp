#pragma once

#include "core/partition.hpp"
#include "flatland/matrix.hpp"

namespace flatland {

/// An order of rows in which near ones stand together.
struct SplitOrder {
  Buffer<Row> rows;
  /// Of places in that order.
  Partition groups;
};

/// Splits each of the parts in two again and again. A group is the first piece that has at most
/// `largest_group` rows.
SplitOrder order_by_splitting(MatrixView<const float> rows, const Partition& first_parts,
                              Index largest_group);

/// Splits two or more members by two-means. Puts one side first, and returns its size.
Index split_in_two(MatrixView<const float> rows, std::span<Row> members);

/// Of one row or more.
void write_mean(MatrixView<const float> rows, std::span<const Row> chosen, std::span<float> mean);

}  // namespace flatland
