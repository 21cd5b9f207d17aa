#include "io/table/sample.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace flatland::io {
namespace {

constexpr std::string_view kDigits = "0123456789";

bool is_formatted_number(std::string_view text) {
  constexpr std::size_t kLongestUnit = 3;
  const std::size_t first = text.find_first_of(kDigits);
  if (first == std::string::npos) return false;
  const std::size_t last = text.find_last_of(kDigits);
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  const auto is_grouping = [](unsigned char c) {
    return c >= 0x80 || std::string_view("0123456789.,' ").contains(char(c));
  };
  const std::string_view suffix = text.substr(last + 1);
  const bool is_unit = suffix.starts_with(' ') && suffix.size() <= kLongestUnit + 1;
  return std::ranges::none_of(text.substr(0, first), is_letter) && !text.starts_with('#') &&
         std::ranges::all_of(text.substr(first, last - first), is_grouping) &&
         (is_unit || std::ranges::none_of(suffix, is_letter));
}

}  // namespace

std::optional<double> any_number(const Cell& cell) {
  return cell.number(own_decimal_mark(cell.raw));
}

bool is_plain_integer(const Cell& cell) {
  const std::string_view digits = cell.raw.substr(cell.raw.starts_with('-') ? 1 : 0);
  return !digits.empty() && digits.find_first_not_of(kDigits) == std::string::npos;
}

bool is_empty_row(std::string_view record, char delimiter) {
  // A lone "" is how pandas writes a missing value in a table of one column.
  const auto is_filler = [&](char character) {
    return character == delimiter || character == ' ' || character == '"';
  };
  return std::ranges::all_of(record, is_filler) && record.contains(delimiter);
}

bool is_comment(std::string_view record) {
  return record.starts_with("# ") || record == "#";
}

template <class Test>
Index SampleColumn::count(Test test) const {
  return std::ranges::count_if(rows_, [&](const SampleRow& row) {
    return !row.cells[column_].is_missing() && test(row.cells[column_]);
  });
}

template <class Test>
Index SampleColumn::count_steps(Test test) const {
  Index steps = 0;
  for (std::size_t row = 1; row < rows_.size(); ++row) {
    const std::optional<double> before = any_number(rows_[row - 1].cells[column_]);
    const std::optional<double> after = any_number(rows_[row].cells[column_]);
    steps += before && after && test(*after - *before) ? 1 : 0;
  }
  return steps;
}

bool SampleColumn::is_text() const {
  Index lead = 0;
  Index left = std::ssize(rows_);
  for (const SampleRow& row : rows_) {
    if (std::abs(lead) > left--) break;
    if (!row.cells[column_].is_missing()) lead += any_number(row.cells[column_]) ? -1 : 1;
  }
  return lead > 0;
}

bool SampleColumn::is_formatted_numbers() const {
  return count([](const Cell& cell) { return !any_number(cell) && !is_formatted_number(cell.raw); }) == 0;
}

bool SampleColumn::is_whole() const {
  return std::ranges::all_of(rows_, [&](const SampleRow& row) {
    const std::optional<double> number = any_number(row.cells[column_]);
    return row.cells[column_].is_missing() || (number && *number == std::trunc(*number));
  });
}

bool SampleColumn::has_fractions() const {
  const auto is_fraction = [](const Cell& cell) { return std::fmod(any_number(cell).value_or(0), 1) != 0; };
  return 10 * count(is_fraction) >= std::ssize(rows_);
}

bool SampleColumn::is_plain_integers() const {
  return count(is_plain_integer) == std::ssize(rows_);
}

Index SampleColumn::distinct() const {
  std::unordered_set<std::string_view> seen;
  for (const SampleRow& row : rows_) seen.insert(row.cells[column_].raw);
  return std::ssize(seen);
}

bool SampleColumn::counts_rows() const {
  if (rows_.size() < 2 || !SampleColumn(rows_.first(2), column_).is_whole()) return false;
  const auto is_one = [](double step) { return step == 1; };
  return SampleColumn(rows_.first(2), column_).count_steps(is_one) == 1 &&
         count_steps(is_one) == std::ssize(rows_) - 1;
}

bool SampleColumn::ascends() const {
  return count_steps([](double step) { return step > 0; }) == std::ssize(rows_) - 1;
}

Index SampleColumn::repeats() const {
  return count_steps([](double step) { return step == 0; });
}

}  // namespace flatland::io
