#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "flatland/buffer.hpp"

namespace flatland {

/// The numbers from `begin` up to, but without, `end`.
struct Range {
  Index begin = 0;
  Index end = 0;

  Index size() const { return end - begin; }
  bool contains(Index number) const { return number >= begin && number < end; }
};

constexpr Index divide_up(Index value, Index divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr Index round_up(Index value, Index multiple) {
  return divide_up(value, multiple) * multiple;
}

/// Calls work(piece) for one piece of `whole` after another.
template <class Work>
void for_pieces(Range whole, Index piece_size, const Work& work) {
  for (Index first = whole.begin; first < whole.end; first += piece_size)
    work(Range{first, std::min(first + piece_size, whole.end)});
}

/// Consecutive rows cut into parts, most often one for each rank. A part may be empty.
class Partition {
 public:
  Partition() = default;
  static Partition even(Index rows, Index parts);
  static Partition of_sizes(std::span<const Index> sizes);

  Index rows() const { return starts_.back(); }
  Index parts() const { return static_cast<Index>(starts_.size()) - 1; }
  Range operator[](Index part) const { return {starts_[part], starts_[part + 1]}; }
  /// With the end of the last part.
  std::span<const Index> starts() const { return starts_; }
  Index owner(Index row) const;

 private:
  std::vector<Index> starts_{0};
};

}  // namespace flatland
