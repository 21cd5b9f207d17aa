#pragma once

#include <span>
#include <type_traits>
#include <utility>

#include "flatland/buffer.hpp"

namespace flatland {

/// Rows that lie one after another in someone else's memory.
template <class T>
class MatrixView {
 public:
  MatrixView() = default;
  MatrixView(T* data, Index rows, Index cols) : data_(data), rows_(rows), cols_(cols) {}

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  Index size() const { return rows_ * cols_; }
  T* data() const { return data_; }

  T& operator()(Index row, Index col) const { return data_[row * cols_ + col]; }
  std::span<T> row(Index row) const { return {data_ + row * cols_, static_cast<std::size_t>(cols_)}; }
  std::span<T> values() const { return {data_, static_cast<std::size_t>(size())}; }
  MatrixView slice(Index first, Index count) const { return {data_ + first * cols_, count, cols_}; }

  operator MatrixView<const T>() const
    requires(!std::is_const_v<T>)
  {
    return {data_, rows_, cols_};
  }

 private:
  T* data_ = nullptr;
  Index rows_ = 0;
  Index cols_ = 0;
};

/// A row-major matrix. It is left uninitialised unless a value is given.
template <class T>
class Matrix {
 public:
  Matrix() = default;
  Matrix(Index rows, Index cols) : values_(rows * cols), rows_(rows), cols_(cols) {}
  Matrix(Index rows, Index cols, T value) : values_(rows * cols, value), rows_(rows), cols_(cols) {}
  Matrix(Buffer<T> values, Index rows, Index cols) : values_(std::move(values)), rows_(rows), cols_(cols) {}
  explicit Matrix(MatrixView<const T> view)
      : values_(view.data(), view.data() + view.size()), rows_(view.rows()), cols_(view.cols()) {}

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  Index size() const { return rows_ * cols_; }
  T* data() { return values_.data(); }
  const T* data() const { return values_.data(); }

  MatrixView<T> view() { return {data(), rows_, cols_}; }
  MatrixView<const T> view() const { return {data(), rows_, cols_}; }
  operator MatrixView<T>() { return view(); }
  operator MatrixView<const T>() const { return view(); }

  T& operator()(Index row, Index col) { return view()(row, col); }
  const T& operator()(Index row, Index col) const { return view()(row, col); }
  std::span<T> row(Index row) { return view().row(row); }
  std::span<const T> row(Index row) const { return view().row(row); }
  std::span<T> values() { return values_; }
  std::span<const T> values() const { return values_; }

  /// Keeps the memory if that is enough, but not the values.
  void resize(Index rows, Index cols) {
    values_.clear();
    values_.resize(rows * cols);
    rows_ = rows;
    cols_ = cols;
  }

  bool operator==(const Matrix&) const = default;

 private:
  Buffer<T> values_;
  Index rows_ = 0;
  Index cols_ = 0;
};

/// Compressed sparse rows. Columns ascend within a row, and none occurs twice.
template <class T>
struct SparseRows {
  Index cols = 0;
  Buffer<Index> offsets = Buffer<Index>(1, 0);
  Buffer<Row> columns;
  Buffer<T> values;

  Index rows() const { return static_cast<Index>(offsets.size()) - 1; }
};

}  // namespace flatland
