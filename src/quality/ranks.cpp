#include "quality/ranks.hpp"

#include <array>
#include <bit>
#include <numeric>

namespace flatland::quality {
namespace {

struct Placed {
  Row bits;
  Row place;
};

/// A byte at a time, the lowest first. On distances, a sort by comparison takes several times as long.
void radix_sort(Buffer<Placed>& entries) {
  Buffer<Placed> moved(entries.size());
  for (int shift = 0; shift < 32; shift += 8) {
    const auto byte_of = [shift](Placed entry) { return (entry.bits >> shift) & 0xff; };
    std::array<Row, 256> next{};
    for (const Placed entry : entries) ++next[byte_of(entry)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), Row{0});
    for (const Placed entry : entries) moved[next[byte_of(entry)]++] = entry;
    entries.swap(moved);
  }
}

/// The bits of floats that are not negative ascend as the floats do.
template <class T>
Buffer<Row> ranks_by_bits(std::span<const T> values) {
  Buffer<Placed> sorted(values.size());
  for (Row place = 0; place < values.size(); ++place)
    sorted[place] = {std::bit_cast<Row>(values[place]), place};
  radix_sort(sorted);
  Buffer<Row> ranks(values.size());
  Row rank = 0;
  for (Row at = 0; at < sorted.size(); ++at) {
    if (at > 0 && sorted[at].bits != sorted[at - 1].bits) rank = at;
    ranks[sorted[at].place] = rank;
  }
  return ranks;
}

}  // namespace

Buffer<Row> ranks_of(std::span<const float> values) {
  return ranks_by_bits(values);
}

Buffer<Row> ranks_of(std::span<const Row> values) {
  return ranks_by_bits(values);
}

}  // namespace flatland::quality
