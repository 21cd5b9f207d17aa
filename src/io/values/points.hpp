#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "core/stored_values.hpp"
#include "io/input.hpp"

namespace flatland::io {

/// Whether Points::visit() passed sparse rows.
template <class Stored>
inline constexpr bool kIsSparse = std::is_pointer_v<Stored>;

/// Calls `visit(column, value)` for all of a dense row, and for what a sparse one stores, zeros too.
template <class Visitor>
void for_stored(const Points& matrix, Index row, Visitor visit) {
  const auto with_narrow_column = [&](Index col, auto value) { visit(static_cast<Row>(col), value); };
  matrix.visit([&](auto stored) { flatland::for_stored(stored, {row, row + 1}, with_narrow_column); });
}

/// Whether a `Narrow`, which is a byte or a float, holds each value exactly.
template <class Narrow, class T>
bool fits_in(std::span<const T> values) {
  if constexpr (sizeof(T) <= sizeof(Narrow)) return true;
  using Limits = std::numeric_limits<Narrow>;
  return std::ranges::all_of(values, [](double value) {
    return value >= Limits::lowest() && value <= Limits::max() && static_cast<Narrow>(value) == value;
  });
}

/// 1, 4 or 8.
Index value_bytes(const Points& points);

/// All columns of a dense matrix, and the stored values of a sparse one.
Index stored_values(const Points& points);

/// A copy in the narrowest type that holds it exactly.
Points narrowest(MatrixView<const double> values);

/// Collective. The parts one below the other, in the widest type that any rank has, and sparse if any part
/// is.
Points stack(const Comm& comm, std::vector<Points> parts, Index cols);

/// `columns` ascend.
Points select_columns(const Points& points, std::span<const Index> columns);

/// Collective. Refuses the first NaN or infinity by its row and column. `selected` is what select_columns()
/// was given.
void check_finite(const Comm& comm, const Points& points, const std::string& place,
                  std::span<const Index> selected = {});

}  // namespace flatland::io
