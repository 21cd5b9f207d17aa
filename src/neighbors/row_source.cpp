#include "neighbors/row_source.hpp"

#include <algorithm>

#include "comm/rows.hpp"

namespace flatland {

RowSource RowSource::of(MatrixView<const float> points) {
  const auto copy = [points](std::span<const Row> chosen, MatrixView<float> into) {
    for (Index at = 0; at < into.rows(); ++at)
      std::ranges::copy(points.row(chosen[at]), into.row(at).begin());
  };
  return {points.rows(), points.cols(), copy};
}

void RowSource::read(std::span<const Row> chosen, Matrix<float>& into) const {
  into.resize(std::ssize(chosen), cols);
  for_blocks(into.rows(), rows_in_block(), [&](Range block) {
    write(chosen.subspan(block.begin, block.size()), into.view().slice(block.begin, block.size()));
  });
}

Matrix<float> RowSource::read(std::span<const Row> chosen) const {
  Matrix<float> values;
  read(chosen, values);
  return values;
}

Matrix<float> RowSource::read(Range chosen) const {
  return read(numbers_of(chosen));
}

Matrix<float> RowSource::read_own(std::span<const Row> global, Range own) const {
  std::vector<Row> local;
  for (const Row row : rows_within(global, own)) local.push_back(static_cast<Row>(row - own.begin));
  return read(local);
}

void RowSource::for_batches(const Comm& comm,
                            const std::function<void(Range, MatrixView<const float>)>& work) const {
  const Partition batches = Partition::even(rows, comm.max(divide_up(rows, rows_in_batch())));
  Matrix<float> values;
  for (Index batch = 0; batch < batches.parts(); ++batch) {
    read(numbers_of(batches[batch]), values);
    work(batches[batch], values);
  }
}

Index RowSource::rows_in_batch() const {
  return std::max<Index>(32 * rows_in_block(), Index{1024} * thread_count());
}

Index RowSource::rows_in_block() const {
  constexpr Index kValuesInBlock = 32'768;
  return divide_up(kValuesInBlock, cols);
}

}  // namespace flatland
