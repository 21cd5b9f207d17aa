#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/partition.hpp"

namespace flatland {

std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed = 0);

/// Random numbers as a pure function of a seed, a purpose and some counters, so that it does not matter which
/// rank or thread asks, or when: `Random(seed, "pool").at(epoch).at(point).below(n)`.
class Random {
 public:
  Random(std::uint64_t seed, std::string_view purpose)
      : bits_(hash_bytes(std::as_bytes(std::span(purpose)), seed)) {}

  Random at(std::uint64_t counter) const { return Random(mix(bits_ + (counter + 1) * kGoldenRatio)); }

  std::uint64_t bits() const { return bits_; }
  /// In [0, 1).
  double uniform() const { return static_cast<double>(bits_ >> 11) * 0x1p-53; }
  /// In [0, bound), for a bound of at most 2^32.
  Index below(Index bound) const { return static_cast<Index>(((bits_ >> 32) * bound) >> 32); }
  double normal() const;

  /// min(count, rows) distinct rows in ascending order, one from each of that many equal stretches.
  std::vector<Row> sample(Index rows, Index count) const { return sample(rows, count, {0, rows}); }
  /// Those of them that lie in a range, at a cost that follows its length.
  std::vector<Row> sample(Index rows, Index count, Range within) const;
  /// The same rows in random order.
  std::vector<Row> shuffled_sample(Index rows, Index count) const;

 private:
  static constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;

  explicit Random(std::uint64_t bits) : bits_(bits) {}

  // SplitMix64's finaliser.
  static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  std::uint64_t bits_;
};

}  // namespace flatland
