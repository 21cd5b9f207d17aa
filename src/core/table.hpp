#pragma once

#include <array>
#include <span>
#include <type_traits>

namespace flatland {

template <class... Makers>
auto table_of(Makers... makers) {
  return std::array{makers()...};
}

}  // namespace flatland

/// Defines `std::span<const Entry> table()`, whose entries the listed functions return. Each of those stands
/// in its own file and needs no other declaration, so a new entry is that file and one name in the list.
#define FLATLAND_TABLE(Entry, table, ...)               \
  std::type_identity_t<Entry()> __VA_ARGS__;            \
  std::span<const Entry> table() {                      \
    static const auto kEntries = table_of(__VA_ARGS__); \
    return kEntries;                                    \
  }
