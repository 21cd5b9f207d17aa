#pragma once

#include <functional>

#include "comm/context.hpp"
#include "comm/errand.hpp"

namespace flatland {

/// How far a rank came in a race.
struct RaceResult {
  Index rows_done = 0;
  Range left;
};

/// Collective. As for_pieces, but where ranks even their work out, only until one has come to the end of its
/// rows. `work` must hold no collective.
RaceResult race(const Context& context, Range rows, Index piece_rows, const std::function<void(Range)>& work);

/// Shares the rows that a race has left, by each rank's pace in it. Who gets which depends on the timing, so
/// this is only for work whose result is the same on any rank. Every call is collective.
class Handover {
 public:
  /// Fewer rows are not worth their journey.
  static constexpr Index kFewestRows = 1024;
  static constexpr Index kPartsOfShare = 8;

  /// A limit that keeps the travelling copies small: a rank's mean share over kPartsOfShare.
  static Index most_rows(const Comm& comm, Index own_rows);

  /// No rank gives or takes more than `most` rows.
  Handover(const Comm& comm, RaceResult result, Index most);

  /// The first part of the rows that were left, and the second.
  Range kept() const { return {left_.begin, given().begin}; }
  Range given() const { return {left_.end - std::ssize(errand_.rows()), left_.end}; }

  /// Takes a row for each given one, and returns those that came to this rank.
  template <class T>
  Matrix<T> send(MatrixView<const T> given_rows) const {
    return errand_.send(given_rows);
  }

  /// Takes an answer to each row that came. Those to the given rows go to their places in `own`.
  template <class T>
  void answer(MatrixView<const T> answers, MatrixView<T> own) const {
    const Matrix<T> arrived = errand_.answer(answers);
    std::ranges::copy(arrived.values(), own.slice(given().begin, given().size()).data());
  }

 private:
  Range left_;
  Errand errand_;
};

}  // namespace flatland
