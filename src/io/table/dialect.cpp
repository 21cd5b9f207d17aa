#include <algorithm>

#include "core/fail.hpp"
#include "io/table/layout.hpp"

// The delimiter and the decimal mark.
namespace flatland::io {
namespace {

/// What comes of cutting some records at one delimiter.
struct Trial {
  char delimiter = ',';
  bool splits = false;
  bool all_numbers = true;
  /// In cells that are numbers. The wrong delimiter leaves digits in cells that are not.
  Index digits = 0;
};

Trial try_delimiter(std::span<const std::string_view> records, char delimiter) {
  constexpr Index kCellsTried = 256;
  Trial trial{delimiter};
  Index split = 0;
  for (const std::string_view record : records) {
    const std::vector<Cell> cells = split_cells(record, delimiter, kCellsTried);
    split += cells.size() > 1 ? 1 : 0;
    for (const Cell& cell : cells) {
      const bool is_number = any_number(cell).has_value();
      trial.all_numbers &= is_number;
      if (is_number)
        trial.digits += std::ranges::count_if(cell.raw, [](char c) { return c >= '0' && c <= '9'; });
    }
  }
  trial.splits = 2 * split >= std::ssize(records) && split > 0;
  return trial;
}

/// Records that are likely to be data: after any titles, and before any footer.
std::vector<std::string_view> records_to_try(const TextFile& file) {
  constexpr std::size_t kRecordsSeen = 64;
  std::vector<std::string_view> records;
  for (const TextRecord& record : file.head()) {
    if (records.size() < kRecordsSeen && !is_comment(record.text)) records.push_back(record.text);
  }
  records.erase(records.begin(), records.begin() + std::ssize(records) / 2);
  return records;
}

/// As 1,234 or 12.500.
bool may_group_thousands(std::string_view number, char mark) {
  if (number.starts_with('-')) number.remove_prefix(1);
  const std::size_t place = number.find(mark);
  return place >= 1 && place <= 3 && number.size() == place + 4 && number[0] != '0';
}

struct MarkUse {
  Index count = 0;
  bool is_certain = false;
  std::string example;
};

MarkUse use_of_mark(const TableLayout& layout, char mark) {
  constexpr Index kEnoughUses = 4096;
  MarkUse use;
  for (const SampleRow& row : layout.sample) {
    for (const Cell& cell : row.cells) {
      if (!cell.raw.contains(mark) || !parse_number(cell.raw, mark)) continue;
      if (use.count++ == 0) use.example = fmt::format("line {} holds {}", row.start.line, excerpt(cell.raw));
      use.is_certain |= !may_group_thousands(cell.raw, mark);
    }
    if (use.is_certain && use.count > kEnoughUses) break;
  }
  return use;
}

}  // namespace

char find_delimiter(const TextFile& file, const InputOptions& options, bool is_list) {
  const std::vector<std::string_view> records = records_to_try(file);
  const bool has_quotes = !records.empty() && records[0].find('"') != std::string::npos;
  Trial best{options.decimal == "comma" ? ';' : ','};
  for (const char delimiter : {'\t', ';', ',', '|'}) {
    if (delimiter == ',' && options.decimal == "comma" && !has_quotes) continue;
    const Trial trial = try_delimiter(records, delimiter);
    if (trial.splits && (!best.splits || trial.digits > best.digits)) best = trial;
  }
  // Spaces also occur within names and labels, so they need better evidence.
  const Trial blanks = try_delimiter(records, kBlanks);
  const bool may_hold_text = !is_list || has_quotes || options.row_names;
  const bool is_better = !best.splits || blanks.digits > best.digits;
  const bool is_safe = blanks.all_numbers || (may_hold_text && best.digits == 0 && !(is_list && best.splits));
  return blanks.splits && is_better && is_safe ? kBlanks : best.delimiter;
}

char find_decimal(const std::string& file, const TableLayout& layout, const InputOptions& options) {
  if (options.decimal == "point" || options.decimal == "comma") return options.decimal == "point" ? '.' : ',';
  if (options.decimal) fail<UsageError>("--decimal is '{}', but must be point or comma", *options.decimal);
  const char usual = layout.delimiter == ';' ? ',' : '.';
  const char other = usual == '.' ? ',' : '.';
  const MarkUse of_other = use_of_mark(layout, other);
  if (of_other.count == 0) return usual;
  const MarkUse of_usual = use_of_mark(layout, usual);
  if (of_usual.count >= of_other.count || (of_usual.is_certain && !of_other.is_certain)) return usual;
  if (of_other.is_certain) return other;
  fail(
      "{}: {}, where '{}' may mark decimals or thousands. Pass --decimal {}, or save it without thousands "
      "separators",
      file, of_other.example, other, other == '.' ? "point" : "comma");
}

}  // namespace flatland::io
