#include "core/random.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace flatland {

std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

double Random::normal() const {
  const double radius = std::sqrt(-2 * std::log(1 - at(0).uniform()));
  return radius * std::cos(2 * std::numbers::pi * at(1).uniform());
}

std::vector<Row> Random::sample(Index rows, Index count, Range within) const {
  count = std::min(count, rows);
  std::vector<Row> chosen;
  if (count == 0) return chosen;
  Index stretch = within.begin * count / rows;
  for (Index begin = rows * stretch / count; begin < within.end; ++stretch) {
    const Index end = rows * (stretch + 1) / count;
    const Index row = begin + at(stretch).below(end - begin);
    if (within.contains(row)) chosen.push_back(static_cast<Row>(row));
    begin = end;
  }
  return chosen;
}

std::vector<Row> Random::shuffled_sample(Index rows, Index count) const {
  std::vector<Row> chosen = at(0).sample(rows, count);
  const Random swaps = at(1);
  for (Index last = std::ssize(chosen) - 1; last > 0; --last) {
    std::swap(chosen[last], chosen[swaps.at(last).below(last + 1)]);
  }
  return chosen;
}

}  // namespace flatland
