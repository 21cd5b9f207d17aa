#include "app/sizing/byte_sizes.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>

#include "core/fail.hpp"

namespace flatland::app {
namespace {

constexpr std::string_view kUnitLetters = "KMGTP";

}  // namespace

double parse_bytes(const std::string& text) {
  char* rest = nullptr;
  double bytes = std::strtod(text.c_str(), &rest);
  std::string unit(rest);
  std::erase(unit, ' ');
  std::ranges::transform(unit, unit.begin(), [](unsigned char letter) { return std::toupper(letter); });
  for (const char letter : kUnitLetters) {
    bytes *= 1024;
    const std::string name(1, letter);
    if (bytes > 0 && std::isfinite(bytes) && (unit == name || unit == name + "B" || unit == name + "IB"))
      return bytes;
  }
  fail<UsageError>("'{}' is not an amount of memory: give a number and a unit, as in 500M or 64G", text);
}

std::string bytes_text(double bytes) {
  std::size_t unit = 0;
  for (bytes /= 1024; bytes >= 1024 && unit + 1 < kUnitLetters.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.{}f} {}iB", bytes, bytes < 100 ? 1 : 0, kUnitLetters[unit]);
}

}  // namespace flatland::app
