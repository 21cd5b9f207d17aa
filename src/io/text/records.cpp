#include "io/text/records.hpp"

#include <algorithm>
#include <limits>

#include "core/fail.hpp"

namespace flatland::io {
namespace {

/// A block and the numbers in it stay in the cache.
constexpr Index kBlockBytes = Index{1} << 18;

[[noreturn]] void fail_at_open_quote(const std::string& file, Index line) {
  fail(
      "{}: line {} has a quote that is never closed; a cell that holds a quote must be quoted, with that "
      "quote doubled",
      file, line);
}

[[noreturn]] void fail_at_long_line(const std::string& file, Index line) {
  fail("{}: line {} is longer than the limit of {} MiB", file, line, kLongestLine >> 20);
}

}  // namespace

Index count_character(std::string_view text, char character) {
  // Counts that fit a byte let a vector take many characters at once.
  constexpr std::size_t kStretch = 240;
  Index count = 0;
  for (auto at = text.find(character); at != std::string_view::npos;
       at = text.find(character, at + kStretch)) {
    std::uint8_t found = 0;
    for (const char other : text.substr(at, kStretch)) found += other == character ? 1 : 0;
    count += found;
  }
  return count;
}

BlockCutter::BlockCutter(ByteStream& stream, TextSyntax syntax, TextPosition from, std::optional<Index> end)
    : stream_(stream),
      syntax_(syntax),
      position_(from),
      unread_(end.value_or(std::numeric_limits<Index>::max()) - from.offset) {
  stream_.seek(from.offset);
}

std::optional<Index> BlockCutter::read_more() {
  const Index held = std::ssize(rest_);
  const Index wanted = std::min(kBlockBytes, unread_);
  rest_.resize(held + wanted);
  const Index got = stream_.read_some(rest_.data() + held, wanted);
  rest_.resize(held + got);
  unread_ -= got;
  if (got == 0) return std::nullopt;

  if (syntax_.quoting)
    in_quotes_ ^= count_character({rest_.data() + held, rest_.data() + held + got}, '"') % 2 == 1;
  bool quoted = in_quotes_;
  for (Index at = held + got - 1; at >= held; --at) {
    if (rest_[at] == syntax_.terminator && !quoted) return at + 1;
    quoted ^= syntax_.quoting && rest_[at] == '"';
  }
  return 0;
}

std::optional<TextBlock> BlockCutter::next() {
  std::optional<Index> whole = read_more();
  for (; whole == 0; whole = read_more()) {
    if (std::ssize(rest_) <= kLongestLine) continue;
    if (in_quotes_) fail_at_open_quote(stream_.name(), position_.line);
    fail_at_long_line(stream_.name(), position_.line);
  }
  if (rest_.empty()) return std::nullopt;

  const Index length = whole.value_or(std::ssize(rest_));
  TextBlock block{std::move(rest_), position_};
  rest_ = Buffer<char>(block.text.begin() + length, block.text.end());
  block.text.resize(length);
  position_.offset += length;
  position_.line += count_character({block.text.data(), block.text.size()}, syntax_.terminator);
  return block;
}

std::optional<TextRecord> RecordCursor::next() {
  while (!rest_.empty()) {
    const TextPosition start = position_;
    std::size_t length = 0;
    bool quoted = false;
    do {
      if (length == rest_.size()) fail_at_open_quote(file_, start.line);
      const std::size_t end = std::min(rest_.find(syntax_.terminator, length), rest_.size() - 1) + 1;
      quoted ^= syntax_.quoting && count_character(rest_.substr(length, end - length), '"') % 2 == 1;
      length = end;
      ++position_.line;
    } while (quoted);
    if (length > kLongestLine) fail_at_long_line(file_, start.line);

    const std::string_view text = rest_.substr(0, length);
    rest_.remove_prefix(length);
    position_.offset += static_cast<Index>(length);
    // DOS ends a file with 0x1a.
    if (text.find_first_not_of(" \t\r\n\x1a") == std::string_view::npos) continue;
    return TextRecord{text.substr(0, text.find_last_not_of("\r\n") + 1), start};
  }
  return std::nullopt;
}

}  // namespace flatland::io
