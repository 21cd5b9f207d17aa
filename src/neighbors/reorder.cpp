#include "neighbors/reorder.hpp"

#include <algorithm>

#include "comm/rows.hpp"

namespace flatland {
namespace {

/// Moves the rows along the cycles of a permutation, within the memory that the source reads.
class InPlaceOrder {
 public:
  InPlaceOrder(const RowSource& source, std::span<const Row> order)
      : source_(source), order_(order), rows_(*source.storage), is_filled_(order.size(), 0) {}

  Matrix<float> run() && {
    // Setting rows aside cuts the long cycles into chains, which threads can share.
    std::vector<Row> cuts;
    for (Index row = 0; row < rows_.rows(); row += kRowsPerCut) cuts.push_back(static_cast<Row>(row));
    aside_ = source_.read(cuts);
    for_blocks(std::ssize(cuts), 4, [&](Range block) {
      for (Index at = block.begin; at < block.end; ++at) fill_chain(cuts[at], aside_.row(at));
    });
    Matrix<float> first(1, rows_.cols());
    for (Row row = 0; row < rows_.rows(); ++row) {
      if (is_filled_[row] != 0) continue;
      source_.write({&row, 1}, first);
      fill_chain(row, first.values());
    }
    return std::move(rows_);
  }

 private:
  static constexpr Row kRowsPerCut = 256;

  /// Fills the place `start`, whose row is held in `first`, and each place that this frees.
  void fill_chain(Row start, std::span<const float> first) {
    for (Row place = start;; place = order_[place]) {
      const Row row = order_[place];
      is_filled_[place] = 1;
      if (row == start || row % kRowsPerCut == 0) {
        std::ranges::copy(row == start ? first : aside_.row(row / kRowsPerCut), rows_.row(place).begin());
        return;
      }
      prefetch(order_[row]);
      source_.write({&row, 1}, rows_.view().slice(place, 1));
    }
  }

  void prefetch(Row row) const {
    constexpr Index kValuesInLine = 16;
    for (Index col = 0; col < rows_.cols(); col += kValuesInLine) __builtin_prefetch(&rows_(row, col));
  }

  const RowSource& source_;
  std::span<const Row> order_;
  Matrix<float>& rows_;
  Buffer<std::uint8_t> is_filled_;
  Matrix<float> aside_;
};

}  // namespace

Matrix<float> rows_in_order(const Comm& comm, const RowSource& source, std::span<const Row> order) {
  if (comm.size() == 1) return source.storage ? InPlaceOrder(source, order).run() : source.read(order);
  const Partition owners = comm.partition(std::ssize(order));
  const Buffer<Row> numbers = numbers_of(owners[comm.rank()]);
  const Matrix<Row> places =
      RowRoute(comm, comm.partition(source.rows), order).deliver<Row>(as_column(numbers));
  Matrix<float> moved(std::ssize(order), source.cols);
  source.for_batches(comm, [&](Range batch, MatrixView<const float> rows) {
    RowRoute(comm, owners, places.values().subspan(batch.begin, batch.size())).deliver<float>(rows, moved);
  });
  return moved;
}

}  // namespace flatland
