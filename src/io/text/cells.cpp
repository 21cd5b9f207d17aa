#include "io/text/cells.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace flatland::io {
namespace {

/// Returns the end of the number, or `first` if there is none. A number out of range becomes 0 or infinity.
const char* scan_number(const char* first, const char* last, char decimal, double& value) {
  const fast_float::parse_options options(fast_float::chars_format::general, decimal);
  const auto result = fast_float::from_chars_advanced(first, last, value, options);
  return result.ec == std::errc::invalid_argument ? first : result.ptr;
}

}  // namespace

std::optional<double> parse_number(std::string_view text, char decimal) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const char* end = std::to_address(text.end());
  if (text.empty() || scan_number(std::to_address(text.begin()), end, decimal, value) != end)
    return std::nullopt;
  return value;
}

bool means_missing(std::string_view text) {
  static constexpr auto kWords =
      std::to_array<std::string_view>({"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"});
  return std::ranges::contains(kWords, text);
}

std::string csv_text(std::string_view text) {
  const std::string_view bare = text.substr(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
  const bool is_formula = bare.find_first_of("=+-@") == 0 && !parse_number(bare);
  std::string cell = is_formula ? "'" : "";
  for (const char character : text) cell.append(character == '"' ? 2 : 1, character);
  const bool is_plain = cell.find_first_of(",;\t\"\r\n") == std::string::npos && !text.starts_with(' ') &&
                        !text.ends_with(' ') && (text.empty() || !means_missing(text));
  return is_plain ? cell : '"' + cell + '"';
}

std::string Cell::text() const {
  if (!quoted) return as_utf8(raw);
  std::string single;
  for (std::size_t at = 0; at < raw.size(); at += raw[at] == '"' ? 2 : 1) single += raw[at];
  return as_utf8(single);
}

std::optional<double> Cell::number(char decimal) const {
  if (const auto value = parse_number(raw, decimal)) return value;
  if (raw == "True" || raw == "TRUE" || raw == "true") return 1;
  if (raw == "False" || raw == "FALSE" || raw == "false") return 0;
  return std::nullopt;
}

CellCursor::CellCursor(std::string_view record, char delimiter, char decimal)
    : at_(record.data()), end_(record.data() + record.size()), delimiter_(delimiter), decimal_(decimal) {
  at_ = skip_blanks(at_);
}

bool CellCursor::is_delimiter(const char* place) const {
  return place == end_ || *place == delimiter_ || (delimiter_ == kBlanks && *place == '\t');
}

const char* CellCursor::skip_blanks(const char* place) const {
  while (place != end_ && is_blank(*place)) ++place;
  return place;
}

void CellCursor::pass_delimiter(const char* place) {
  at_ = place == end_ ? end_ : skip_blanks(place + 1);
  done_ = place == end_ || (at_ == end_ && delimiter_ == kBlanks);
}

std::optional<Cell> CellCursor::next_quoted(const char* quote) {
  const char* close = std::find(quote + 1, end_, '"');
  while (end_ - close > 1 && close[1] == '"') close = std::find(close + 2, end_, '"');
  if (close == end_) return std::nullopt;
  const char* after = delimiter_ == kBlanks ? close + 1 : skip_blanks(close + 1);
  if (!is_delimiter(after)) return std::nullopt;
  pass_delimiter(after);
  return Cell{{quote + 1, close}, true};
}

Cell CellCursor::next() {
  if (at_ != end_ && *at_ == '"') {
    if (const std::optional<Cell> cell = next_quoted(at_)) return *cell;
  }
  const char* first = at_;
  const char* last = first;
  while (!is_delimiter(last)) ++last;
  pass_delimiter(last);
  while (last != first && is_blank(last[-1])) --last;
  return {{first, last}, false};
}

Index CellCursor::next_numbers(double* values, Index count) {
  // A bare number cannot hold the delimiter.
  const char decimal = decimal_ == delimiter_ ? '\0' : decimal_;
  constexpr Index kShortInteger = 9;
  for (Index read = 0; read < count; ++read) {
    // Counts, pixels and indices are most of many tables, and too short for the general parser to be quick.
    const char* after = at_;
    int integer = 0;
    for (; after != end_ && after - at_ < kShortInteger && *after >= '0' && *after <= '9'; ++after) {
      integer = 10 * integer + (*after - '0');
    }
    values[read] = integer;
    if (!is_delimiter(after)) after = scan_number(at_, end_, decimal, values[read]);
    if (after == at_ || !is_delimiter(after) || !std::isfinite(values[read])) return read;
    pass_delimiter(after);
  }
  return count;
}

std::vector<Cell> split_cells(std::string_view record, char delimiter, Index most) {
  std::vector<Cell> cells;
  for (CellCursor cursor(record, delimiter); !cursor.done() && std::ssize(cells) < most;) {
    cells.push_back(cursor.next());
  }
  return cells;
}

}  // namespace flatland::io
