#include "comm/numbering.hpp"

namespace flatland {

Row Numbering::insert(Row key) {
  // A table that is mostly free seldom needs a second look.
  constexpr std::size_t kSlotsPerKey = 3;
  if (kSlotsPerKey * keys_.size() > slots_.size()) {
    slots_.assign(std::size_t{1} << ++bits_, Slot{});
    for (Row number = 0; number < keys_.size(); ++number)
      slots_[place_of(keys_[number])] = {keys_[number], number};
  }
  const auto number = static_cast<Row>(keys_.size());
  slots_[place_of(key)] = {key, number};
  keys_.push_back(key);
  return number;
}

}  // namespace flatland
