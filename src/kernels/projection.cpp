#include "kernels/projection.hpp"

#include <bit>
#include <cstring>
#include <numeric>

#include "core/partition.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/projection.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/bits-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

// Highway 1.0's own Compress copies a table on each call under AVX2, and is slower than a plain loop.
std::size_t compact_row(std::span<float> row, Row* columns) {
  std::size_t count = 0;
  Row col = 0;
  for (; col + 64 <= row.size(); col += 64) {
    std::uint64_t bits = filled_bits(&row[col]);
    if (bits == ~std::uint64_t{0}) {
      std::memmove(&row[count], &row[col], 64 * sizeof(float));
      std::iota(columns + count, columns + count + 64, col);
      count += 64;
      continue;
    }
    for (; bits != 0; bits &= bits - 1) {
      columns[count] = col + std::countr_zero(bits);
      row[count] = row[columns[count]];
      ++count;
    }
  }
  for (; col < row.size(); ++col) {
    const float value = row[col];
    row[count] = value;
    columns[count] = col;
    count += value != 0 ? 1 : 0;
  }
  return count;
}

template <Index kColumns>
HWY_INLINE void project_columns(Nonzeros row, MatrixView<const float> basis, Index first, float* projected) {
  std::array<Floats, kColumns / kLanes> sums;
  for (std::size_t part = 0; part < sums.size(); ++part) sums[part] = load(projected + first + part * kLanes);
  for (std::size_t at = 0; at < row.columns.size(); ++at) {
    const float* direction = &basis(row.columns[at], first);
    for (std::size_t part = 0; part < sums.size(); ++part) {
      sums[part] = hn::MulAdd(splat(row.values[at]), load(direction + part * kLanes), sums[part]);
    }
  }
  for (std::size_t part = 0; part < sums.size(); ++part) store(sums[part], projected + first + part * kLanes);
}

void add_projection(Nonzeros row, MatrixView<const float> basis, float* projected) {
  constexpr Index kWide = 4 * kBasisColumns;
  Index first = 0;
  for (; first + kWide <= basis.cols(); first += kWide) project_columns<kWide>(row, basis, first, projected);
  for (; first < basis.cols(); first += kBasisColumns)
    project_columns<kBasisColumns>(row, basis, first, projected);
}

void project_dense(std::span<const float> row, MatrixView<const float> directions, float* projected) {
  const Index cols = std::ssize(row);
  for (Index axis = 0; axis < directions.rows(); ++axis) {
    const float* direction = directions.row(axis).data();
    Floats sum = splat(0);
    Index col = 0;
    for (; col + kLanes <= cols; col += kLanes) sum = hn::MulAdd(load(&row[col]), load(direction + col), sum);
    if (col < cols) sum += first_lanes(load(&row[col]) * load(direction + col), cols - col);
    projected[axis] = total(sum);
  }
}

void add_outer_product(Nonzeros row, const float* projected, FixedPoint snap, MatrixView<double> sums) {
  hn::ScalableTag<double> tag;
  constexpr Index kDoubleLanes = kLanes / 2;
  const auto offset = hn::Set(tag, snap.offset());
  for (Index first = 0; first < sums.cols(); first += kBasisColumns) {
    std::array<hn::Vec<decltype(tag)>, kBasisColumns / kDoubleLanes> factors;
    for (std::size_t part = 0; part < factors.size(); ++part) {
      factors[part] = hn::PromoteTo(
          tag, hn::LoadU(hn::Rebind<float, decltype(tag)>(), projected + first + part * kDoubleLanes));
    }
    for (std::size_t at = 0; at < row.columns.size(); ++at) {
      const auto value = hn::Set(tag, row.values[at]);
      double* sum = &sums(row.columns[at], first);
      for (Index col = 0; col < kBasisColumns; col += kDoubleLanes) {
        const auto term = hn::MulAdd(value, factors[col / kDoubleLanes], offset) - offset;
        hn::StoreU(hn::LoadU(tag, sum + col) + term, tag, sum + col);
      }
    }
  }
}

}  // namespace flatland::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flatland::kernels {

HWY_EXPORT(compact_row);
HWY_EXPORT(add_projection);
HWY_EXPORT(project_dense);
HWY_EXPORT(add_outer_product);

namespace {

/// Calls visitor(place in `rows`, part of that row), for one stripe of the columns after another, so that
/// what belongs to a stripe stays in the cache while all rows pass.
template <class Visitor>
void for_stripes(std::span<const Nonzeros> rows, Index cols, Index bytes_per_column, Visitor visitor) {
  constexpr Index kStripeBytes = Index{1} << 18;
  constexpr Index kFewestValuesInPart = 16;
  Index values = 0;
  for (const Nonzeros& row : rows) values += std::ssize(row.columns);
  const Index most_stripes = 1 + values / (kFewestValuesInPart * std::ssize(rows));
  const Index width = std::max(divide_up(kStripeBytes, bytes_per_column), divide_up(cols, most_stripes));
  std::vector<Nonzeros> rests(rows.begin(), rows.end());
  for (Index first = 0; first < cols; first += width) {
    for (Index at = 0; at < std::ssize(rests); ++at) {
      Nonzeros& rest = rests[at];
      std::size_t count = first + width >= cols ? rest.columns.size() : 0;
      while (count < rest.columns.size() && rest.columns[count] < first + width) ++count;
      visitor(at, Nonzeros{rest.columns.first(count), rest.values});
      rest = {rest.columns.subspan(count), rest.values + count};
    }
  }
}

}  // namespace

Nonzeros compact(std::span<float> row, Row* columns) {
  return {{columns, HWY_DYNAMIC_DISPATCH(compact_row)(row, columns)}, row.data()};
}

Matrix<float> project(std::span<const Nonzeros> rows, MatrixView<const float> basis) {
  Matrix<float> projected(std::ssize(rows), basis.cols(), 0.0F);
  for_stripes(rows, basis.rows(), basis.cols() * Index{sizeof(float)}, [&](Index at, Nonzeros part) {
    HWY_DYNAMIC_DISPATCH(add_projection)(part, basis, projected.row(at).data());
  });
  return projected;
}

void project_dense(std::span<const float> row, MatrixView<const float> directions, float* projected) {
  HWY_DYNAMIC_DISPATCH(project_dense)(row, directions, projected);
}

void add_outer_products(std::span<const Nonzeros> rows, MatrixView<const float> projected, FixedPoint snap,
                        MatrixView<double> sums) {
  for_stripes(rows, sums.rows(), sums.cols() * Index{sizeof(double)}, [&](Index at, Nonzeros part) {
    HWY_DYNAMIC_DISPATCH(add_outer_product)(part, projected.row(at).data(), snap, sums);
  });
}

}  // namespace flatland::kernels
#endif
