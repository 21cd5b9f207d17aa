#include <algorithm>
#include <cmath>
#include <set>

#include "core/fail.hpp"
#include "io/table/layout.hpp"

// Tells titles, the header and the first row of data apart.
namespace flatland::io {
namespace {

class HeaderFinder {
 public:
  HeaderFinder(const TextFile& file, std::vector<SampleRow> rows, TableLayout& layout)
      : file_(file), rows_(std::move(rows)), layout_(layout) {
    for (const SampleRow& row : rows_) {
      if (fits(row) && !row.is_comment) body_.push_back(row);
    }
    if (body_.empty()) fail("{} has no rows of data", file_.name());
    for (const Index column : layout_.used) {
      if (!SampleColumn(late_rows(), column).is_text()) numeric_.push_back(column);
    }
  }

  /// `stated` is "yes", "no" or empty.
  void find(std::string_view stated) {
    const auto data = std::ranges::find_if(rows_, [&](const SampleRow& row) { return is_data(row); });
    const auto header = choose_header(data, stated);
    if (header != rows_.end()) take_names(*header);
    const auto is_no_title = [&](const SampleRow& row) { return !is_title(row); };
    const auto first = header != rows_.end() ? header + 1 : std::find_if(rows_.begin(), data, is_no_title);
    if (first == rows_.end()) fail("{} has a header but no rows of data", file_.name());
    layout_.start = first->start;
    std::copy_if(std::make_move_iterator(first), std::make_move_iterator(rows_.end()),
                 std::back_inserter(layout_.sample),
                 [&](const SampleRow& row) { return fits(row) && !row.is_comment; });
  }

 private:
  /// Fewer numbers ascend by chance.
  static constexpr std::size_t kTellingLength = 4;

  using Place = std::vector<SampleRow>::iterator;

  /// `data` is the first row that looks like data. Returns the end if there is no header.
  Place choose_header(Place data, std::string_view stated) {
    auto header = rows_.end();
    for (auto row = rows_.begin(); row != data && stated != "no"; ++row) {
      if (is_text_header(*row)) header = row;
    }
    if (data == rows_.end()) return header;
    std::erase_if(body_, [&](const SampleRow& row) { return row.start.line <= data->start.line; });
    if (layout_.promised_rows) return header;
    // A title can pass for a header, but a header that pandas numbered comes after it.
    if (header != rows_.end()) return is_indexed_header(*data) ? data : header;
    const bool data_is_header = stated.empty() ? is_odd_header(*data) : stated == "yes";
    return data_is_header ? data : header;
  }

  static bool is_bare_number(const Cell& cell) { return !cell.quoted && any_number(cell); }

  bool fits(const SampleRow& row) const { return std::ssize(row.cells) == layout_.width; }
  std::span<const SampleRow> late_rows() const { return std::span(body_).subspan(body_.size() / 2); }
  SampleColumn first_column() const { return {late_rows(), layout_.used.front()}; }

  bool is_title(const SampleRow& row) const {
    if (row.is_comment) return true;
    const auto filled = std::ranges::count_if(row.cells, [](const Cell& cell) { return !cell.raw.empty(); });
    return !(fits(row) && filled == std::ssize(layout_.used)) &&
           std::ranges::none_of(row.cells, is_bare_number);
  }

  bool is_data(const SampleRow& row) const {
    if (row.is_comment || !fits(row)) return false;
    if (numeric_.empty()) return !is_title(row) || is_indexed_header(row);
    const auto numbers = std::ranges::count_if(numeric_, [&](Index column) {
      const Cell& cell = row.cells[column];
      return any_number(cell) || (cell.is_missing() && (!cell.raw.empty() || layout_.width == 1));
    });
    return 2 * numbers >= std::ssize(numeric_);
  }

  bool is_text_header(const SampleRow& row) const {
    const Index size = std::ssize(row.cells);
    if (size == 0 || 2 * std::ranges::count_if(row.cells, is_bare_number) > size) return false;
    // R leaves out the cell above its row names.
    if (size == layout_.width - 1) {
      return !row.is_comment && !row.cells.back().raw.empty() &&
             (row.cells[0].quoted ||
              (size > 1 && (first_column().is_text() || first_column().counts_rows())));
    }
    if (!fits(row)) return false;
    const auto filled =
        std::ranges::count_if(layout_.used, [&](Index column) { return !row.cells[column].raw.empty(); });
    return 2 * filled > std::ssize(layout_.used) ||
           (filled + 1 == std::ssize(layout_.used) && !row.cells.back().raw.empty());
  }

  std::vector<double> integers_in(const SampleRow& row) const {
    std::vector<double> integers;
    for (const Cell& cell : row.cells) {
      if (!any_number(cell)) continue;
      if (!is_plain_integer(cell)) return {};
      integers.push_back(any_number(cell).value_or(0));
    }
    return integers;
  }

  /// 0, 1, 2, ..., as pandas names the columns of an array.
  bool is_numbered(const SampleRow& row) const {
    const std::vector<double> integers = integers_in(row);
    for (std::size_t at = 0; at < integers.size(); ++at) {
      if (integers[at] != static_cast<double>(at)) return false;
    }
    return !integers.empty();
  }

  /// An empty corner above row names, as pandas and R write it whatever the columns are called.
  bool is_indexed_header(const SampleRow& row) const {
    constexpr Index kRowsForEvidence = 10;
    if (layout_.used.size() < 2 || !row.cells[layout_.used[0]].raw.empty() || body_.empty()) return false;
    std::set<std::string_view> names;
    for (const Index column : layout_.used) names.insert(row.cells[column].raw);
    const SampleColumn first = first_column();
    const bool are_names =
        first.is_text() || first.counts_rows() ||
        (first.is_plain_integers() && first.is_all_distinct() && std::ssize(body_) >= kRowsForEvidence);
    return names.size() == layout_.used.size() &&
           (is_numbered(row) || (are_names && first.distinct() > std::ssize(body_) / 4));
  }

  /// Whether a row that looks like data is the header after all.
  bool is_odd_header(const SampleRow& row) {
    if (body_.empty()) return false;
    const auto is_known = [](const Cell& cell) {
      return names_identifiers(cell.raw) || names_labels(cell.raw);
    };
    const auto recurs = [&](Index column) {
      return std::ranges::any_of(
          body_, [&](const SampleRow& other) { return other.cells[column].raw == row.cells[column].raw; });
    };
    if (is_indexed_header(row)) return true;
    if (std::ranges::any_of(layout_.used,
                            [&](Index column) { return is_known(row.cells[column]) && !recurs(column); }))
      return true;
    if (numeric_.empty()) {
      layout_.header_is_guessed = std::ranges::none_of(layout_.used, recurs);
      return layout_.header_is_guessed;
    }
    const auto is_quoted = [](const SampleRow& other) {
      return other.cells.back().quoted && is_plain_integer(other.cells.back());
    };
    if (is_quoted(row) && !body_[0].cells[numeric_.back()].quoted && numeric_.back() + 1 == layout_.width)
      return true;
    return is_numeric_header(row);
  }

  /// As years and wavelengths do, and as hardly any row of data does.
  static bool ascends(const SampleRow& row) {
    std::vector<double> numbers;
    for (const Cell& cell : row.cells) {
      if (const std::optional<double> number = any_number(cell)) numbers.push_back(*number);
    }
    return numbers.size() >= kTellingLength &&
           std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end();
  }

  bool is_numeric_header(const SampleRow& row) {
    constexpr std::size_t kTellingRows = 3;
    const auto is_alone_in = [&](auto test) {
      return body_.size() >= kTellingRows && test(row) && std::ranges::none_of(body_, test);
    };
    const bool alone_whole = is_alone_in([&](const SampleRow& other) { return !integers_in(other).empty(); });
    const bool names_a_number =
        std::ranges::any_of(numeric_, [&](Index column) { return !any_number(row.cells[column]); });
    const bool has_corner = !any_number(row.cells[layout_.used[0]]) && first_column().is_text();
    if (is_numbered(row) ? ascends(row) || names_a_number || alone_whole
                         : has_corner && ascends(row) && alone_whole) {
      layout_.numeric_header = row.start.line;
      return true;
    }
    // The first row of a matrix of distances may ascend too, but from 0.
    const bool alone_ascends = is_alone_in(ascends) && any_number(row.cells[numeric_[0]]) != 0 &&
                               (numeric_.size() >= 2 * kTellingLength || alone_whole || has_even_steps(row));
    if (!alone_ascends && !(is_numbered(row) && integers_in(row).size() > 1) &&
        !(ascends(row) && alone_whole))
      return false;
    fail("{}: line {} may name the columns or be the first row: pass --header yes or --header no",
         file_.name(), row.start.line);
  }

  bool has_even_steps(const SampleRow& row) const {
    constexpr double kTolerance = 1e-6;
    if (numeric_.size() < kTellingLength) return false;
    const auto step = [&](std::size_t at) {
      return any_number(row.cells[numeric_[at + 1]]).value_or(0) -
             any_number(row.cells[numeric_[at]]).value_or(0);
    };
    return std::abs(step(1) / step(0) - 1) < kTolerance && std::abs(step(2) / step(0) - 1) < kTolerance;
  }

  void take_names(const SampleRow& header) {
    layout_.has_uncounted_names |= !fits(header);
    layout_.names.resize(layout_.width - header.cells.size());
    for (const Cell& cell : header.cells) layout_.names.push_back(cell.text());
  }

  const TextFile& file_;
  std::vector<SampleRow> rows_;
  TableLayout& layout_;
  /// The rows of the table's width; once the first that looks like data is found, those after it.
  std::vector<SampleRow> body_;
  /// The columns that hold numbers.
  std::vector<Index> numeric_;
};

}  // namespace

void find_header(const TextFile& file, const InputOptions& options, std::vector<SampleRow> rows,
                 TableLayout& layout) {
  if (options.header && options.header != "yes" && options.header != "no") {
    fail<UsageError>("--header is '{}', but must be yes or no", *options.header);
  }
  HeaderFinder(file, std::move(rows), layout).find(options.header.value_or(""));
}

}  // namespace flatland::io
