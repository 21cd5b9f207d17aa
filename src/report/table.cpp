#include "report/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/text/cells.hpp"
#include "report/text.hpp"

namespace flatland::report {
namespace {

std::string csv_cell(const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell)) return io::csv_text(*text);
  const auto* number = std::get_if<double>(&cell);
  if (number == nullptr || std::isnan(*number)) return "";
  // Counts and seeds keep all their digits.
  const bool whole = std::abs(*number) <= 0x1p53 && *number == std::trunc(*number);
  return whole ? fmt::format("{:.0f}", *number) : fmt::format("{:.9g}", *number);
}

/// A column's name and cells, padded to one width.
std::vector<std::string> padded_column(const Table& table, std::size_t col) {
  std::vector<std::string> texts{printable(table.columns[col].name)};
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    texts.push_back(to_text(table.at(row, col), table.columns[col]));
  }
  const int width = terminal_width(std::ranges::max(texts, {}, terminal_width));
  const bool to_the_right = table.has_numbers(col);
  for (std::string& text : texts)
    text.insert(to_the_right ? 0 : text.size(), width - terminal_width(text), ' ');
  return texts;
}

}  // namespace

Cell Table::at(std::size_t row, std::size_t col) const {
  return col < rows[row].size() ? rows[row][col] : Cell();
}

bool Table::has_numbers(std::size_t col) const {
  return std::ranges::any_of(
      rows, [&](const auto& row) { return col < row.size() && std::holds_alternative<double>(row[col]); });
}

std::string to_text(const Cell& cell, const Column& column) {
  if (const auto* text = std::get_if<std::string>(&cell)) return printable(*text);
  const auto* number = std::get_if<double>(&cell);
  if (number == nullptr) return "";
  if (std::isnan(*number)) return "-";
  if (column.decimals == Column::kAsNeeded || std::abs(*number) >= 1e12) return fmt::format("{:g}", *number);
  return fmt::format("{:.{}f}", *number, std::abs(*number) < 1000 ? column.decimals : 0);
}

std::string to_text(const Table& table) {
  std::vector<std::string> lines(table.rows.size() + 1);
  for (std::size_t col = 0; col < table.columns.size(); ++col) {
    const std::vector<std::string> texts = padded_column(table, col);
    for (std::size_t line = 0; line < lines.size(); ++line) lines[line] += texts[line] + "  ";
  }
  std::string text;
  for (const std::string& line : lines) text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  return text;
}

std::string to_csv(const Table& table) {
  std::string text;
  for (std::size_t line = 0; line <= table.rows.size(); ++line) {
    for (std::size_t col = 0; col < table.columns.size(); ++col) {
      if (col > 0) text += ',';
      text += line == 0 ? io::csv_text(table.columns[col].name) : csv_cell(table.at(line - 1, col));
    }
    text += '\n';
  }
  return text;
}

}  // namespace flatland::report
