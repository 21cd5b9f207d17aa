#pragma once

#include <functional>

#include "comm/comm.hpp"
#include "flatland/matrix.hpp"
#include "support/instruction_sets.hpp"

namespace flatland::testing {

/// Runs `test` on communicators of 1, 2, ... ranks, up to all that there are.
void on_each_rank_count(const std::function<void(const Comm&)>& test);

/// This rank's part of `rows` rows. The parts are uneven, and from three ranks up rank 1 has none.
Range share_of(const Comm& comm, Index rows);

template <class T>
Matrix<T> share_of(const Comm& comm, const Matrix<T>& all) {
  const Range own = share_of(comm, all.rows());
  return Matrix<T>(all.view().slice(own.begin, own.size()));
}

/// All ranks' rows, on every rank.
template <class T>
Matrix<T> whole(const Comm& comm, const Matrix<T>& part) {
  return {comm.concatenate(part.values()), comm.sum(part.rows()), part.cols()};
}

}  // namespace flatland::testing
