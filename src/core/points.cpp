#include "flatland/points.hpp"

#include <algorithm>
#include <utility>

#include "core/stored_values.hpp"

namespace flatland {
namespace {

template <class T>
std::pair<Index, Index> shape(MatrixView<const T> dense) {
  return {dense.rows(), dense.cols()};
}

template <class T>
std::pair<Index, Index> shape(const SparseRows<T>* sparse) {
  return {sparse->rows(), sparse->cols};
}

template <class T>
Index stored_in_row(MatrixView<const T> dense, Index /*row*/) {
  return dense.cols();
}

template <class T>
Index stored_in_row(const SparseRows<T>* sparse, Index row) {
  return sparse->offsets[row + 1] - sparse->offsets[row];
}

}  // namespace

Index Points::rows() const {
  return std::visit([](auto stored) { return shape(stored).first; }, storage_);
}

Index Points::cols() const {
  return std::visit([](auto stored) { return shape(stored).second; }, storage_);
}

bool Points::is_sparse() const {
  return std::visit([](auto stored) { return std::is_pointer_v<decltype(stored)>; }, storage_);
}

std::shared_ptr<Matrix<float>> Points::unshared_floats() {
  if (owner_.use_count() != 1 || !std::holds_alternative<MatrixView<const float>>(storage_)) return nullptr;
  return std::static_pointer_cast<Matrix<float>>(owner_);
}

void Points::copy_row(Index row, std::span<double> values) const {
  if (is_sparse()) std::ranges::fill(values, 0.0);
  const auto copy = [out = values.data()](Index col, double value) { out[col] = value; };
  std::visit([&](auto stored) { for_stored(stored, {row, row + 1}, copy); }, storage_);
}

void Points::copy_nonzeros(Index row, std::vector<Row>& columns, std::vector<double>& values) const {
  const Index most = std::visit([&](auto stored) { return stored_in_row(stored, row); }, storage_);
  columns.resize(most);
  values.resize(most);
  Index count = 0;
  const auto keep = [&](Index col, double value) {
    columns[count] = static_cast<Row>(col);
    values[count] = value;
    count += value != 0 ? 1 : 0;
  };
  std::visit([&](auto stored) { for_stored(stored, {row, row + 1}, keep); }, storage_);
  columns.resize(count);
  values.resize(count);
}

}  // namespace flatland
