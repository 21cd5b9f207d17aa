#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "comm/comm.hpp"
#include "core/parallel.hpp"
#include "flatland/matrix.hpp"

namespace flatland {

/// Calls work(cols), with a constant for the rows of a plane map. Those are handled in every epoch, and a
/// known width lets their loops be unrolled and vectorised.
template <class Work>
void with_width(Index cols, Work work) {
  if (cols == 2) return work(std::integral_constant<Index, 2>());
  work(cols);
}

/// Row from_places[i] becomes row to_places[i]. An empty list of places stands for 0, 1, 2, ...
template <class T>
void copy_rows(MatrixView<const T> from, std::span<const Row> from_places, MatrixView<T> to,
               std::span<const Row> to_places) {
  with_width(from.cols(), [&](auto cols) {
    for_rows(std::max(std::ssize(from_places), std::ssize(to_places)), [=](Index at) {
      const T* source = from.data() + cols * (from_places.empty() ? at : from_places[at]);
      std::memcpy(to.data() + cols * (to_places.empty() ? at : to_places[at]), source, cols * sizeof(T));
    });
  });
}

template <class T>
Matrix<T> first_columns(const Matrix<T>& matrix, Index count) {
  Matrix<T> first(matrix.rows(), count);
  for_rows(matrix.rows(), [&](Index row) { std::copy_n(&matrix(row, 0), count, &first(row, 0)); });
  return first;
}

/// A plan, made once and used often, that links a list of row numbers to the ranks that own those rows.
class RowRoute {
 public:
  /// Collective. `rows` may come in any order.
  RowRoute(const Comm& comm, const Partition& owners, std::span<const Row> rows);

  /// How often the other ranks have listed each of this rank's rows.
  Buffer<Row> readers() const;

  /// Collective. Copies the listed rows of a distributed matrix, of which this rank holds `owned`, to
  /// `listed`.
  template <class T>
  void fetch(MatrixView<const T> owned, MatrixView<T> listed) const {
    copy_rows<T>(owned, local_.owned, listed, local_.listed);
    move_rows<T>(owned, remote_.owned, served_, listed, remote_.listed, asked_);
  }

  template <class T>
  Matrix<T> fetch(MatrixView<const T> owned) const {
    Matrix<T> listed(std::ssize(local_.listed) + std::ssize(remote_.listed), owned.cols());
    fetch<T>(owned, listed);
    return listed;
  }

  /// Collective. The way back: row i of `listed` becomes row rows[i] of the distributed matrix.
  template <class T>
  void deliver(MatrixView<const T> listed, MatrixView<T> owned) const {
    copy_rows<T>(listed, local_.listed, owned, local_.owned);
    move_rows<T>(listed, remote_.listed, asked_, owned, remote_.owned, served_);
  }

  /// For when every row is listed once, on some rank.
  template <class T>
  Matrix<T> deliver(MatrixView<const T> listed) const {
    Matrix<T> owned(owned_rows_, listed.cols());
    deliver<T>(listed, owned);
    return owned;
  }

 private:
  /// Places in the list, and in this rank's part of the matrix.
  struct Places {
    Buffer<Row> listed;
    Buffer<Row> owned;
  };

  static bool are_consecutive(std::span<const Row> places);

  template <class T>
  void move_rows(MatrixView<const T> from, std::span<const Row> from_places, const Partition& sent,
                 MatrixView<T> to, std::span<const Row> to_places, const Partition& received) const {
    Matrix<T> outgoing(sent.rows(), from.cols());
    copy_rows<T>(from, from_places, outgoing, {});
    // Borrowed buckets arrive in order, and a buffer for them would cost fresh pages and a copy.
    if (are_consecutive(to_places))
      return comm_.all_to_all(outgoing.data(), sent, to.data() + to_places[0] * to.cols(), received,
                              from.cols());
    Matrix<T> incoming(received.rows(), from.cols());
    comm_.all_to_all(outgoing.data(), sent, incoming.data(), received, from.cols());
    outgoing = {};
    copy_rows<T>(incoming, {}, to, to_places);
  }

  Comm comm_;
  Index owned_rows_;
  Places local_;
  Places remote_;
  Partition asked_;
  Partition served_;
};

/// Collective. A few rows of a distributed matrix, the same on every rank. This rank holds the rows `own`.
template <class T>
Matrix<T> share_rows(const Comm& comm, MatrixView<const T> owned, Range own, std::span<const Row> rows) {
  Matrix<T> shared(std::ssize(rows), owned.cols(), T{});
  for (Index at = 0; at < shared.rows(); ++at) {
    if (own.contains(rows[at])) std::ranges::copy(owned.row(rows[at] - own.begin), shared.row(at).begin());
  }
  comm.merge_disjoint(shared.values());
  return shared;
}

/// The numbers of a range of rows.
Buffer<Row> numbers_of(Range rows);

/// Those of the ascending `rows` that lie in `own`.
std::span<const Row> rows_within(std::span<const Row> rows, Range own);

/// Collective. The same distributed matrix, cut as `wanted` says.
template <class T>
Matrix<T> repartition(const Comm& comm, Matrix<T> owned, const Partition& wanted) {
  const Partition owners = comm.partition(owned.rows());
  if (!comm.any(owned.rows() != wanted[comm.rank()].size())) return owned;
  return RowRoute(comm, owners, numbers_of(wanted[comm.rank()])).fetch<T>(owned);
}

/// A vector or a span, seen as a matrix of one column.
template <class Values>
auto as_column(Values& values) {
  return MatrixView(values.data(), std::ssize(values), 1);
}

}  // namespace flatland
