#include "quality/map_tree.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "core/parallel.hpp"
#include "kernels/select.hpp"

namespace flatland::quality {
namespace {

constexpr Index kLeafRows = 32;

Index middle_of(Range places) {
  return places.begin + places.size() / 2;
}

/// Judged by a few of the rows, which is enough to keep cells compact.
Index widest_column(MatrixView<const float> map, std::span<const Row> rows) {
  const std::size_t step = 1 + rows.size() / 64;
  Index widest = 0;
  float largest_extent = 0;
  for (Index col = 0; col < map.cols(); ++col) {
    float low = map(rows[0], col);
    float high = low;
    for (std::size_t at = 0; at < rows.size(); at += step) {
      low = std::min(low, map(rows[at], col));
      high = std::max(high, map(rows[at], col));
    }
    if (high - low > largest_extent) {
      largest_extent = high - low;
      widest = col;
    }
  }
  return widest;
}

/// The squared distances from a place to those of a leaf, and infinity to itself.
std::array<float, kLeafRows> leaf_squares(const Matrix<float>& columns, Range leaf, Index query) {
  std::array<float, kLeafRows> squares{};
  for (Index col = 0; col < columns.rows(); ++col) {
    const float* values = &columns(col, leaf.begin);
    const float own = columns(col, query);
    for (Index at = 0; at < kLeafRows; ++at) squares[at] += (values[at] - own) * (values[at] - own);
  }
  if (leaf.contains(query)) squares[query - leaf.begin] = std::numeric_limits<float>::infinity();
  return squares;
}

/// The k nearest of the rows that are offered. Thinning them in batches spares the branches of a sorted list.
class Shortlist {
 public:
  explicit Shortlist(Index k) : k_(k), squares_(room()), places_(room()), kept_(room()) {}

  /// Only rows nearer than this can still be among the k.
  const float& limit() const { return limit_; }

  void offer(Range leaf, const float* squares) {
    // Copies that the stores cannot alias.
    const float limit = limit_;
    Index count = count_;
    for (Index at = 0; at < leaf.size(); ++at) {
      squares_[count] = squares[at];
      places_[count] = static_cast<Row>(leaf.begin + at);
      count += squares[at] < limit ? 1 : 0;
    }
    count_ = count;
    if (count_ >= 2 * k_) thin();
  }

  std::vector<MapTree::Neighbor> finish(std::span<const Row> row_at) {
    thin();
    std::vector<MapTree::Neighbor> found(k_);
    for (Index at = 0; at < k_; ++at) found[at] = {squares_[at], row_at[places_[at]]};
    return found;
  }

 private:
  /// With a vector to spare, since the kernels read past the end.
  Index room() const { return 2 * k_ + kLeafRows + 16; }

  void thin() {
    const auto squares = std::span(squares_).first(count_);
    count_ = kernels::places_at_most(squares, kernels::limit_for_count(squares, k_, k_), kept_.data());
    for (Index at = 0; at < count_; ++at) move(kept_[at], at);
    // Ties leave too many.
    for (; count_ > k_; --count_)
      move(count_ - 1, std::ranges::max_element(squares.first(count_)) - squares.begin());
    limit_ = std::ranges::max(squares.first(k_));
  }

  void move(Index from, Index to) {
    squares_[to] = squares_[from];
    places_[to] = places_[from];
  }

  Index k_;
  Index count_ = 0;
  float limit_ = std::numeric_limits<float>::infinity();
  std::vector<float> squares_;
  std::vector<Row> places_;
  std::vector<Row> kept_;
};

}  // namespace

MapTree::MapTree(MatrixView<const float> map, Random random)
    : row_at_(random.shuffled_sample(map.rows(), map.rows())),
      place_of_(map.rows()),
      columns_(map.cols(), map.rows() + kLeafRows, 0.0F) {
  std::vector<Range> level{{0, map.rows()}};
  while (level.back().size() > kLeafRows) {
    const Index first_node = std::ssize(splits_);
    splits_.resize(splits_.size() + level.size());
    std::vector<Range> halves(2 * level.size());
    for_blocks(std::ssize(level), 1, [&](Range node) {
      const Range places = level[node.begin];
      splits_[first_node + node.begin] = split(map, places);
      halves[2 * node.begin] = {places.begin, middle_of(places)};
      halves[2 * node.begin + 1] = {middle_of(places), places.end};
    });
    level = std::move(halves);
  }
  for_rows(map.rows(), [&](Index place) {
    place_of_[row_at_[place]] = static_cast<Row>(place);
    for (Index col = 0; col < map.cols(); ++col) columns_(col, place) = map(row_at_[place], col);
  });
}

MapTree::Split MapTree::split(MatrixView<const float> map, Range places) {
  const std::span<Row> rows = std::span(row_at_).subspan(places.begin, places.size());
  const Index col = widest_column(map, rows);
  using Keyed = std::pair<float, Row>;
  std::vector<Keyed> keyed(rows.size());
  std::ranges::transform(rows, keyed.begin(), [&](Row row) { return Keyed(map(row, col), row); });
  const auto middle = keyed.begin() + (middle_of(places) - places.begin);
  std::ranges::nth_element(keyed, middle, {}, &Keyed::first);
  std::ranges::transform(keyed, rows.begin(), &Keyed::second);
  return {col, middle->first};
}

Budget MapTree::budget() const {
  return columns_.rows() <= 5 ? Budget{100'000, 50'000} : Budget{10'000, 2'000};
}

template <class Visitor>
void MapTree::search(Index node, Range places, Index query, const float& limit, Visitor& visitor) const {
  if (node >= std::ssize(splits_)) return visitor(places, leaf_squares(columns_, places, query).data());
  const Index middle = middle_of(places);
  const std::array<Range, 2> halves{{{places.begin, middle}, {middle, places.end}}};
  const float gap = columns_(splits_[node].col, query) - splits_[node].value;
  const Index near = (gap == 0 ? query >= middle : gap > 0) ? 1 : 0;
  search(2 * node + 1 + near, halves[near], query, limit, visitor);
  if (gap * gap < limit) search(2 * node + 2 - near, halves[1 - near], query, limit, visitor);
}

std::vector<MapTree::Neighbor> MapTree::nearest(Row row, Index k) const {
  Shortlist shortlist(k);
  auto offer = [&](Range leaf, const float* squares) { shortlist.offer(leaf, squares); };
  search(0, {0, std::ssize(row_at_)}, place_of_[row], shortlist.limit(), offer);
  return shortlist.finish(row_at_);
}

Index MapTree::count_within(Row row, float squared_radius) const {
  const float limit = std::max(squared_radius, std::numeric_limits<float>::min());
  Index count = 0;
  auto add = [&](Range leaf, const float* squares) {
    count += std::count_if(squares, squares + leaf.size(), [&](float square) { return square < limit; });
  };
  search(0, {0, std::ssize(row_at_)}, place_of_[row], limit, add);
  return count;
}

}  // namespace flatland::quality
