#include "neighbors/shortlist.hpp"

#include <algorithm>
#include <bit>

#include "core/parallel.hpp"
#include "kernels/select.hpp"

namespace flatland {
namespace {

/// Shuffles candidate numbers differently for each query, and can be undone.
class TieOrder {
 public:
  explicit TieOrder(Row query) : salt_(scramble(query) * kFactor) {}

  Row place(Row id) const { return scramble(id + salt_); }
  Row id(Row place) const { return fold(fold(place * kInverse) * kInverse) - salt_; }

 private:
  static constexpr Row kFactor = 0x9e3779b1;
  static constexpr Row kInverse = 0x0e8b2f51;
  static_assert(kFactor * kInverse == 1);

  static Row fold(Row bits) { return bits ^ (bits >> 16); }
  static Row scramble(Row bits) { return fold(fold(bits) * kFactor) * kFactor; }

  Row salt_;
};

}  // namespace

Nearest::Nearest(Index queries, Index k) : ids(queries, k), values(queries, k) {
  // On all threads, since fresh pages are slow.
  for_blocks(ids.size(), Index{1} << 16, [&](Range block) {
    std::fill_n(ids.data() + block.begin, block.size(), ~Row{0});
    std::fill_n(values.data() + block.begin, block.size(), std::numeric_limits<float>::infinity());
  });
}

void Shortlist::resume(std::span<const Row> ids, std::span<const float> values) {
  for (size_ = 0; size_ < k_ && values[size_] <= limit_; ++size_) {
    ids_[size_] = ids[size_];
    values_[size_] = values[size_];
  }
  take_limit();
}

void Shortlist::take_limit() {
  if (size_ < k_) return;
  limit_ = values_[k_ - 1];
  if (limit_ == 0) last_tie_ = TieOrder(query_).place(ids_[k_ - 1]);
}

Index Shortlist::drop_losing_ties(std::span<Row> places, Row first_id) const {
  const TieOrder ties(query_);
  const auto loses = [&](Row place) { return ties.place(first_id + place) > last_tie_; };
  return std::remove_if(places.begin(), places.end(), loses) - places.begin();
}

void Shortlist::tighten(SortSpace& space) {
  if (size_ < k_) return;
  limit_ = kernels::limit_for_count({values_, values_ + size_}, k_, k_ + k_ / 8 + 2);
  size_ = kernels::keep_at_most({ids_, values_}, size_, limit_);
  if (size_ > k_ + k_ / 4 + 2) sort_and_cut(space);
}

void Shortlist::sort_and_cut(SortSpace& space) {
  const TieOrder ties(query_);
  // The bits of floats that are not negative sort as the floats do.
  for (Index at = 0; at < size_; ++at) {
    space[at] = std::uint64_t{std::bit_cast<std::uint32_t>(values_[at])} << 32 | ties.place(ids_[at]);
  }
  std::uint64_t* sorted = &space[capacity(k_)];
  kernels::sort_distinct({space.data(), space.data() + size_}, sorted);
  size_ = std::min(size_, k_);
  for (Index at = 0; at < size_; ++at) {
    values_[at] = std::bit_cast<float>(static_cast<std::uint32_t>(sorted[at] >> 32));
    ids_[at] = ties.id(static_cast<Row>(sorted[at]));
  }
  take_limit();
}

void Shortlist::finish(std::span<Row> ids, std::span<float> values, SortSpace& space) {
  if (size_ > k_ + k_ / 8 + 8) tighten(space);
  sort_and_cut(space);
  std::copy_n(ids_, size_, ids.begin());
  std::copy_n(values_, size_, values.begin());
}

void ListMerger::merge(Row query, std::span<const Row> ids, std::span<const float> values, Nearest& nearest,
                       Index row) {
  Shortlist list(query, nearest.ids.cols(), ids_.data(), values_.data());
  list.resume(nearest.ids.row(row), nearest.values.row(row));
  for (std::size_t at = 0; at < ids.size(); ++at) {
    if (values[at] > list.limit() || nearest.holds(row, ids[at])) continue;
    list.offer(1, space_, [&](Index /*first*/) { return Shortlist::Candidate{ids[at], values[at]}; });
  }
  list.finish(nearest.ids.row(row), nearest.values.row(row), space_);
}

}  // namespace flatland
