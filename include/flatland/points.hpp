#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "flatland/matrix.hpp"

namespace flatland {

/// One rank's rows of the input, in the type in which they were stored. The rows of rank 0 come first, then
/// those of rank 1; a rank may have none, but all have the same number of columns.
///
/// Copies share the values. Moving the last copy into a call lets it reuse or free them.
class Points {
 public:
  Points() = default;

  /// Borrows rows of std::uint8_t, float or double, which must outlive the call that takes them.
  template <class T>
  Points(MatrixView<T> rows) : storage_(MatrixView<const T>(rows)) {}

  template <class T>
  Points(Matrix<T>&& rows) {
    const auto owned = std::make_shared<Matrix<T>>(std::move(rows));
    storage_ = std::as_const(*owned).view();
    owner_ = owned;
  }

  template <class T>
  Points(SparseRows<T>&& rows) {
    const auto owned = std::make_shared<SparseRows<T>>(std::move(rows));
    storage_ = owned.get();
    owner_ = owned;
  }

  Index rows() const;
  Index cols() const;
  bool is_sparse() const;

  /// Writes all cols() values of a row.
  void copy_row(Index row, std::span<double> values) const;

  /// Replaces the two lists with a row's non-zero values and their columns.
  void copy_nonzeros(Index row, std::vector<Row>& columns, std::vector<double>& values) const;

  /// Null unless this is the last copy, and owns dense floats.
  std::shared_ptr<Matrix<float>> unshared_floats();

  /// Calls `visitor` with the rows as stored: a MatrixView<const T>, or a pointer to SparseRows<T>.
  template <class Visitor>
  auto visit(Visitor&& visitor) const {
    return std::visit(visitor, storage_);
  }

 private:
  std::variant<MatrixView<const float>, MatrixView<const double>, MatrixView<const std::uint8_t>,
               const SparseRows<float>*, const SparseRows<double>*>
      storage_;
  std::shared_ptr<void> owner_;
};

/// A class for each of one rank's rows.
struct Labels {
  static constexpr std::int32_t kMissing = -1;

  /// Indices into `names`, or kMissing.
  std::vector<std::int32_t> codes;
  /// The same on every rank. Empty when there are no labels.
  std::vector<std::string> names;

  bool empty() const { return names.empty(); }
};

}  // namespace flatland
