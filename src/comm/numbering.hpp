#pragma once

#include <cstdint>
#include <vector>

#include "flatland/buffer.hpp"

namespace flatland {

/// Numbers keys 0, 1, 2, ... as they first appear. Its memory follows the distinct keys and not their range,
/// so a rank can index its few among very many. No key may have all bits set.
class Numbering {
 public:
  static constexpr Row kAbsent = ~Row{0};

  Row add(Row key) {
    const Slot& slot = slots_[place_of(key)];
    return slot.key == key ? slot.number : insert(key);
  }

  /// kAbsent for a key that was not added.
  Row operator[](Row key) const { return slots_[place_of(key)].number; }

  /// By number.
  const std::vector<Row>& keys() const { return keys_; }

 private:
  static constexpr Row kFree = ~Row{0};
  static constexpr int kFirstBits = 8;

  struct Slot {
    Row key = kFree;
    Row number = kAbsent;
  };

  std::size_t place_of(Row key) const {
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    std::size_t place = key * kGoldenRatio >> (64 - bits_);
    while (slots_[place].key != key && slots_[place].key != kFree) place = (place + 1) & (slots_.size() - 1);
    return place;
  }

  Row insert(Row key);

  int bits_ = kFirstBits;
  Buffer<Slot> slots_ = Buffer<Slot>(1 << kFirstBits);
  std::vector<Row> keys_;
};

}  // namespace flatland
