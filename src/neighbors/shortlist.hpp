#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>

#include "flatland/matrix.hpp"
#include "kernels/select.hpp"

namespace flatland {

/// The nearest candidates of each query so far, in order. An empty place has the value infinity.
struct Nearest {
  Matrix<Row> ids;
  /// The distance kernel's values.
  Matrix<float> values;

  Nearest(Index queries, Index k);
  Nearest(Matrix<Row> candidates, Matrix<float> distances)
      : ids(std::move(candidates)), values(std::move(distances)) {}

  bool holds(Index query, Row id) const {
    // In the width of the ids and with no early exit, so that it is vectorised.
    Row count = 0;
    for (const Row held : ids.row(query)) count += held == id ? 1 : 0;
    return count > 0;
  }
};

/// Collects one query's k nearest candidates in borrowed memory. It stays unsorted, with some to spare, until
/// finish(). Ties go by a hash of query and candidate, so the order of arrival does not matter.
class Shortlist {
 public:
  /// At most this many candidates are offered at once.
  static constexpr Index kMostOffered = 256;
  static Index capacity(Index k) { return crowded(k) + kMostOffered + kernels::kSpareSelected; }

  /// Holds 2 * capacity(k) values.
  using SortSpace = Buffer<std::uint64_t>;

  /// `ids` and `values` have capacity(k) places, in Buffers.
  Shortlist(Row query, Index k, Row* ids, float* values) : query_(query), k_(k), ids_(ids), values_(values) {}

  void resume(std::span<const Row> ids, std::span<const float> values);

  /// No candidate above this can be among the nearest.
  float limit() const { return limit_; }

  /// Once the list is full of copies of the query, only the order of ties matters. Keeps the places that
  /// could still win by it, and returns their number.
  Index drop_losing_ties(std::span<Row> places, Row first_id) const;

  struct Candidate {
    Row id;
    float value;
  };

  /// Offers candidate_at(0) to candidate_at(count - 1).
  template <class CandidateAt>
  void offer(Index count, SortSpace& space, CandidateAt candidate_at) {
    const float limit = limit_;
    Index size = size_;
    for (Index at = 0; at < count; ++at) {
      const Candidate candidate = candidate_at(at);
      ids_[size] = candidate.id;
      values_[size] = candidate.value;
      size += static_cast<Index>(candidate.value <= limit);
    }
    size_ = size;
    if (size_ > crowded(k_)) tighten(space);
  }

  /// Offers those of any number of values that are above `low` and at most `high`. Their ids count from
  /// `first_id`.
  void offer_between(std::span<const float> values, Row first_id, float low, float high, SortSpace& space) {
    for (Index first = 0; first < std::ssize(values); first += kMostOffered) {
      size_ += kernels::select_between(
          values.subspan(first, std::min(kMostOffered, std::ssize(values) - first)),
          static_cast<Row>(first_id + first), low, std::min(high, limit_), {ids_ + size_, values_ + size_});
      if (size_ > crowded(k_)) tighten(space);
    }
  }

  /// Lowers the limit to about the k-th value.
  void tighten(SortSpace& space);

  void finish(std::span<Row> ids, std::span<float> values, SortSpace& space);

 private:
  static Index crowded(Index k) { return 2 * k + 4; }
  void sort_and_cut(SortSpace& space);
  /// For a sorted list.
  void take_limit();

  Row query_;
  Index k_;
  Row* ids_;
  float* values_;
  Index size_ = 0;
  float limit_ = std::numeric_limits<float>::max();
  /// With a limit of 0: no candidate later than this in the order of ties can enter.
  Row last_tie_ = ~Row{0};
};

/// Merges lists that were collected apart.
class ListMerger {
 public:
  explicit ListMerger(Index k)
      : ids_(Shortlist::capacity(k)), values_(ids_.size()), space_(2 * ids_.size()) {}

  /// Row `row` of `nearest`, which is the query's, takes in the candidates that it does not hold yet.
  void merge(Row query, std::span<const Row> ids, std::span<const float> values, Nearest& nearest, Index row);

 private:
  Buffer<Row> ids_;
  Buffer<float> values_;
  Shortlist::SortSpace space_;
};

}  // namespace flatland
