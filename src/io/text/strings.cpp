#include "io/text/strings.hpp"

#include <iconv.h>

#include <algorithm>
#include <cstdint>

#include "core/fail.hpp"

namespace flatland::io {

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return lower;
}

std::optional<std::string> decoded(std::string_view bytes, const char* encoding) {
  std::string from(bytes);
  std::string text(3 * bytes.size(), '\0');
  char* input = from.data();
  char* output = text.data();
  std::size_t unread = from.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) fail("this system cannot decode {} text", encoding);
  iconv(converter, &input, &unread, &output, &room);
  iconv_close(converter);
  if (unread > 0) return std::nullopt;
  return text.substr(0, text.size() - room);
}

std::string as_utf8(std::string_view bytes) {
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; })) return std::string(bytes);
  if (auto text = decoded(bytes, "UTF-8")) return *text;
  // Windows-1252 leaves five bytes undefined, and Latin-1 none.
  return decoded(bytes, "WINDOWS-1252").value_or(decoded(bytes, "ISO-8859-1").value_or(""));
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  std::size_t length = std::min(text.size(), kLongest);
  const auto continues_character = [](unsigned char byte) { return (byte & 0xc0U) == 0x80; };
  while (length > 0 && length < text.size() && continues_character(text[length])) --length;
  std::string shown = as_utf8(text.substr(0, length));
  std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' '; }, ' ');
  return fmt::format("'{}{}'", shown, length < text.size() ? "..." : "");
}

std::string listed(const std::vector<std::string>& texts) {
  constexpr std::size_t kMostListed = 20;
  std::string list = texts.empty() ? "none" : "";
  for (std::size_t at = 0; at < std::min(texts.size(), kMostListed); ++at) {
    list += (at > 0 ? ", " : "") + excerpt(texts[at]);
  }
  return texts.size() > kMostListed ? fmt::format("{} and {} more", list, texts.size() - kMostListed) : list;
}

}  // namespace flatland::io
