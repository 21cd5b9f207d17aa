#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "flatland/buffer.hpp"
#include "io/text/strings.hpp"

namespace flatland::io {

/// As a delimiter, any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

/// A whole text as a number. NaN and infinity count as numbers.
std::optional<double> parse_number(std::string_view text, char decimal = '.');

/// For a number that stands alone, where no other cell tells the mark.
inline char own_decimal_mark(std::string_view text) {
  return text.contains(',') ? ',' : '.';
}

/// Empty, or one of the words that R, pandas and spreadsheets write for a missing value.
bool means_missing(std::string_view text);

/// A CSV cell for text: quoted where needed, and behind a `'` if a spreadsheet would take it for a formula.
std::string csv_text(std::string_view text);

struct Cell {
  /// With doubled quotes made single.
  std::string text() const;
  bool is_missing() const { return quoted ? raw.empty() : means_missing(raw); }
  /// True and false are 1 and 0.
  std::optional<double> number(char decimal) const;

  /// Without its quotes, and without blanks around them.
  std::string_view raw;
  bool quoted = false;
};

/// Walks over the cells of one record.
class CellCursor {
 public:
  CellCursor(std::string_view record, char delimiter, char decimal = '.');

  bool done() const { return done_; }
  /// An empty cell once done.
  Cell next();
  /// The fast way over bare, finite numbers. Stops before any other cell, and returns how many it read.
  Index next_numbers(double* values, Index count);

 private:
  bool is_blank(char character) const {
    return character == ' ' || (character == '\t' && delimiter_ != '\t');
  }
  bool is_delimiter(const char* place) const;
  const char* skip_blanks(const char* place) const;
  std::optional<Cell> next_quoted(const char* quote);
  void pass_delimiter(const char* place);

  const char* at_;
  const char* end_;
  char delimiter_;
  char decimal_;
  bool done_ = false;
};

/// At most `most` cells.
std::vector<Cell> split_cells(std::string_view record, char delimiter, Index most);

}  // namespace flatland::io
