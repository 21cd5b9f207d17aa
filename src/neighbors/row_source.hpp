#pragma once

#include <functional>
#include <memory>
#include <span>

#include "comm/comm.hpp"
#include "flatland/matrix.hpp"

namespace flatland {

/// A row's values that are not zero, by ascending column.
struct NonzeroList {
  std::vector<Row> columns;
  std::vector<float> values;
};

/// One rank's rows, made on demand, so that no stage needs a spare copy of them all.
struct RowSource {
  Index rows = 0;
  Index cols = 0;
  /// Writes the chosen rows. Several threads may call it at once.
  std::function<void(std::span<const Row> chosen, MatrixView<float> into)> write;
  /// Set for sparse rows: lists what `write` would write, in a time that does not grow with the zeros.
  std::function<void(std::span<const Row> chosen, std::span<NonzeroList> into)> list = {};
  /// Set if `write` makes each row of the same row of this matrix, and nobody else will read it.
  std::shared_ptr<Matrix<float>> storage = {};

  /// Borrows the rows.
  static RowSource of(MatrixView<const float> points);

  Matrix<float> read(std::span<const Row> chosen) const;
  Matrix<float> read(Range chosen) const;
  /// Reuses the memory of `into`, since fresh pages are slow.
  void read(std::span<const Row> chosen, Matrix<float>& into) const;
  /// The rows of a sorted list of global numbers that this rank holds, given that it holds `own`.
  Matrix<float> read_own(std::span<const Row> global, Range own) const;

  /// Collective. Calls `work` equally often on every rank, with a batch of rows at most.
  void for_batches(const Comm& comm, const std::function<void(Range, MatrixView<const float>)>& work) const;

  /// Few enough rows to add little to the memory.
  Index rows_in_batch() const;
  /// How many rows stay in a core's cache.
  Index rows_in_block() const;
};

}  // namespace flatland
