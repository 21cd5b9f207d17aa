#include "report/text.hpp"

#include <glib.h>

#include <algorithm>
#include <memory>

namespace flatland::report {
namespace {

std::string take_string(gchar* text) {
  return std::unique_ptr<gchar, decltype(&g_free)>(text, g_free).get();
}

bool is_plain_word(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, [](char letter) {
    return g_ascii_isalnum(letter) || std::string_view("_-+=.,:/").contains(letter);
  });
}

}  // namespace

std::string printable(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, [](char letter) { return g_ascii_iscntrl(letter); }, ' ');
  return take_string(g_utf8_make_valid(line.c_str(), -1));
}

int terminal_width(const std::string& text) {
  int width = 0;
  for (const char* at = text.c_str(); *at != 0; at = g_utf8_next_char(at)) {
    const gunichar letter = g_utf8_get_char(at);
    if (g_unichar_iszerowidth(letter) == 0) width += g_unichar_iswide(letter) != 0 ? 2 : 1;
  }
  return width;
}

std::string escape_html(std::string_view text) {
  return take_string(g_markup_escape_text(printable(text).c_str(), -1));
}

std::string base64(std::span<const std::byte> bytes) {
  return take_string(g_base64_encode(reinterpret_cast<const guchar*>(bytes.data()), bytes.size()));
}

std::string shell_line(std::span<const std::string> words) {
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    line += is_plain_word(word) ? word : take_string(g_shell_quote(word.c_str()));
  }
  return line;
}

std::string with_commas(Index count) {
  std::string digits = std::to_string(count);
  for (Index at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(digits.begin() + at, ',');
  return digits;
}

}  // namespace flatland::report
