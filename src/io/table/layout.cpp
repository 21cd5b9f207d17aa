#include "io/table/layout.hpp"

#include <algorithm>
#include <map>

#include "core/fail.hpp"

namespace flatland::io {
namespace {

Index filled_cells(const SampleRow& row) {
  return std::ranges::count_if(row.cells, [](const Cell& cell) { return !cell.raw.empty(); });
}

std::vector<SampleRow> split_head(const TextFile& file, char delimiter) {
  std::vector<SampleRow> rows;
  for (const TextRecord& record : file.head()) {
    const bool comment = is_comment(record.text);
    if (is_empty_row(record.text, delimiter)) continue;
    rows.push_back({split_cells(record.text.substr(comment ? 1 : 0), delimiter, kMaxTableColumns + 1),
                    record.start, comment});
    if (std::ssize(rows.back().cells) > kMaxTableColumns) {
      fail("{}: line {} has more columns than the limit for text, {}", file.name(), record.start.line,
           kMaxTableColumns);
    }
  }
  return rows;
}

/// The most common length, among the rows with numbers if there are any. Of two as common, the longer.
std::size_t usual_length(const std::vector<SampleRow>& rows) {
  struct Votes {
    Index with_numbers = 0;
    Index all = 0;
    auto operator<=>(const Votes&) const = default;
  };
  std::map<std::size_t, Votes, std::greater<>> votes{{1, {}}};
  for (const SampleRow& row : rows) {
    if (row.is_comment) continue;
    ++votes[row.cells.size()].all;
    if (std::ranges::any_of(row.cells, [](const Cell& cell) { return any_number(cell).has_value(); })) {
      ++votes[row.cells.size()].with_numbers;
    }
  }
  return std::ranges::max_element(votes, {}, [](const auto& entry) { return entry.second; })->first;
}

/// A spreadsheet pads a table that does not begin at its first cell, and a title may stand in that margin.
std::vector<Index> used_columns(const std::vector<SampleRow>& rows, std::size_t length) {
  const auto is_wide = [](const SampleRow& row) { return filled_cells(row) > 1; };
  const bool has_wide_rows = std::ranges::any_of(rows, is_wide);
  std::vector<bool> is_used(length);
  for (const SampleRow& row : rows) {
    if (row.is_comment || (has_wide_rows && !is_wide(row))) continue;
    for (std::size_t col = 0; col < std::min(length, row.cells.size()); ++col) {
      if (!row.cells[col].raw.empty()) is_used[col] = true;
    }
  }
  std::vector<Index> used;
  for (std::size_t col = 0; col < length; ++col) {
    if (is_used[col]) used.push_back(static_cast<Index>(col));
  }
  return used;
}

/// Takes LargeVis's first line, `n d`, off the rows.
void find_promise(const TextFile& file, std::vector<SampleRow>& rows, TableLayout& layout) {
  if (rows.size() < 2 || rows[0].is_comment || (layout.delimiter != kBlanks && layout.delimiter != '\t'))
    return;
  const std::vector<Cell> sizes = split_cells(file.head()[0].text, kBlanks, 3);
  if (sizes.size() != 2 || !is_plain_integer(sizes[0]) || !is_plain_integer(sizes[1])) return;
  const double count = std::min(any_number(sizes[0]).value_or(0), 0x1p62);
  const double dims = any_number(sizes[1]).value_or(0);
  const auto width = static_cast<double>(layout.width);
  if (count < 1 || (dims != width && dims + 1 != width)) return;
  if (layout.width == 2) {
    const bool has_fractions = std::all_of(rows.begin() + 1, rows.end(), [](const SampleRow& row) {
      return !std::ranges::all_of(row.cells, is_plain_integer);
    });
    const auto rest = static_cast<double>(rows.size() - 1);
    if (dims != width || (file.head_is_all() ? count != rest : !has_fractions || count < rest)) return;
  }
  layout.promised_rows = static_cast<Index>(count);
  layout.has_uncounted_names = dims != width;
  rows.erase(rows.begin());
}

std::string plain_name(std::string_view name) {
  std::string plain = lowercase(name);
  std::ranges::replace_if(
      plain, [](char character) { return character == ' ' || character == '.' || character == '-'; }, '_');
  return plain;
}

}  // namespace

std::string TableLayout::describe(Index number) const {
  if (number >= std::ssize(names) || names[number].empty()) return fmt::format("column {}", number + 1);
  return fmt::format("column {} ({})", number + 1, excerpt(names[number]));
}

TableLayout find_layout(const TextFile& file, const InputOptions& options, bool is_list) {
  TableLayout layout;
  layout.delimiter = find_delimiter(file, options, is_list);
  std::vector<SampleRow> rows = split_head(file, layout.delimiter);
  layout.used = used_columns(rows, usual_length(rows));
  if (layout.used.empty()) fail("{} has no rows of data", file.name());
  layout.width = layout.used.back() + 1;
  for (SampleRow& row : rows) {
    while (std::ssize(row.cells) > layout.width && row.cells.back().raw.empty()) row.cells.pop_back();
  }
  find_promise(file, rows, layout);
  find_header(file, options, std::move(rows), layout);
  if (!is_list) layout.decimal = find_decimal(file.name(), layout, options);
  return layout;
}

bool names_identifiers(std::string_view name) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"id", "ids", "identifier", "uuid", "barcode", "index", "idx", "rowid", "rowname", "rownames",
       "row_names", "rownum", "row_number", "unnamed:_0", "level_0", "___1", "#"});
  const std::string plain = plain_name(name);
  const bool ends_in_camel_case =
      name.size() > 2 && name[name.size() - 3] >= 'a' && (name.ends_with("Id") || name.ends_with("ID"));
  return std::ranges::contains(kNames, plain) || plain.ends_with("_id") || ends_in_camel_case;
}

bool names_labels(std::string_view name) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"label", "labels", "class", "classes", "target", "category", "cluster", "species", "group",
       "cell_type", "celltype", "digit", "outcome", "diagnosis"});
  const std::string plain = plain_name(name);
  return std::ranges::contains(kNames, plain) || plain.ends_with("_label") || plain.ends_with("_class");
}

}  // namespace flatland::io
