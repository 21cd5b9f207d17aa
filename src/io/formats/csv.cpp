#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "io/table/doubts.hpp"
#include "io/values/dense.hpp"
#include "io/values/labels.hpp"
#include "io/values/points.hpp"

// Any table in text: CSV, TSV, columns parted by spaces, and LargeVis's points.
namespace flatland::io {
namespace {

struct TableRows {
  Points points;
  Texts labels;
  Texts names;
};

class RowParser {
 public:
  RowParser(const std::string& file, const TableLayout& layout, const std::vector<Role>& roles)
      : file_(file), layout_(layout), roles_(roles), features_ahead_(roles.size() + 1) {
    for (Index column = layout.width - 1; column >= 0; --column) {
      if (roles[column] == Role::kFeature) features_ahead_[column] = features_ahead_[column + 1] + 1;
    }
  }

  Index features() const { return features_; }

  TableRows parse(RecordCursor& records, Buffer<double>& values) const {
    TableRows rows;
    Index count = 0;
    while (const std::optional<TextRecord> record = records.next()) {
      if (is_empty_row(record->text, layout_.delimiter) || is_remark(*record)) continue;
      if (std::ssize(values) < (count + 1) * features_) values.resize(2 * (count + 1) * features_);
      parse_row(*record, values.data() + count++ * features_, rows);
    }
    rows.points = narrowest({values.data(), count, features_});
    return rows;
  }

 private:
  Index count_cells(const TextRecord& record) const {
    return std::ssize(split_cells(record.text, layout_.delimiter, kMaxTableColumns + 1));
  }

  /// A row's name may begin with # too.
  bool is_remark(const TextRecord& record) const {
    return is_comment(record.text) && (roles_[0] == Role::kFeature || count_cells(record) != layout_.width);
  }

  void parse_row(const TextRecord& record, double* values, TableRows& rows) const {
    CellCursor cells(record.text, layout_.delimiter, layout_.decimal);
    for (Index column = 0; column < layout_.width;) {
      const Index read = cells.next_numbers(values, features_ahead_[column]);
      values += read;
      column += read;
      if (column == layout_.width) break;
      if (cells.done()) refuse_length(record);
      const Cell cell = cells.next();
      const Role role = roles_[column];
      if (role == Role::kFeature) *values++ = number_in(cell, record, column);
      if (role == Role::kLabel) rows.labels.push_back(cell.is_missing() ? "" : cell.text());
      if (role == Role::kName) rows.names.push_back(cell.text());
      if (role == Role::kEmpty && !cell.raw.empty())
        refuse_cell(record, column, "is empty in the first rows, but not here");
      ++column;
    }
    while (!cells.done()) {
      if (!cells.next().raw.empty()) refuse_length(record);
    }
  }

  double number_in(const Cell& cell, const TextRecord& record, Index column) const {
    const std::optional<double> number = cell.number(layout_.decimal);
    if (number && std::isfinite(*number)) return *number;
    if (count_cells(record) < layout_.width ||
        (count_cells(record) > layout_.width && !record.text.ends_with(layout_.delimiter))) {
      refuse_length(record);
    }
    if (cell.raw.empty()) refuse_cell(record, column, "is empty");
    if (number) refuse_cell(record, column, std::isnan(*number) ? "is NaN" : "is infinite");
    if (means_missing(cell.raw))
      refuse_cell(record, column, fmt::format("is {}, a missing value", excerpt(cell.raw)));
    std::string advice =
        fmt::format("if the column is no feature, pass --labels {0} or --exclude {0}", column + 1);
    if (cell.raw.contains(layout_.decimal == '.' ? ',' : '.')) {
      advice = fmt::format("the decimal mark is '{}' (see --decimal), and thousands must not be separated",
                           layout_.decimal);
    } else if (layout_.names.empty() && record.start.line == layout_.start.line) {
      advice = "if this line names the columns, pass --header yes";
    }
    refuse_cell(record, column, fmt::format("is {}, which is not a number; {}", excerpt(cell.raw), advice));
  }

  [[noreturn]] void refuse_cell(const TextRecord& record, Index column, std::string_view flaw) const {
    fail("{}: line {}, {} {}", file_, record.start.line, layout_.describe(column), flaw);
  }

  [[noreturn]] void refuse_length(const TextRecord& record) const {
    const Index count = count_cells(record);
    const bool spans_lines = record.text.find_first_of("\r\n") != std::string::npos;
    fail("{}: line {} has {} cell{}, but the table has {} columns: {}{}", file_, record.start.line, count,
         count == 1 ? "" : "s", layout_.width, excerpt(record.text),
         spans_lines ? ". A quote in it runs on into the next line" : "");
  }

  const std::string& file_;
  const TableLayout& layout_;
  const std::vector<Role>& roles_;
  /// How many features follow each other from each column on.
  std::vector<Index> features_ahead_;
  Index features_ = std::ranges::count(roles_, Role::kFeature);
};

/// A spreadsheet's sums would be one point, far from the rest.
void refuse_totals(const Comm& comm, const std::string& file, const TableRows& table) {
  comm.together([&] {
    for (const Texts* texts : {&table.names, &table.labels}) {
      if (comm.rank() + 1 < comm.size() || texts->empty() || table.points.cols() == 0) continue;
      const std::string last = lowercase(texts->back());
      if (last != "total" && last != "totals" && last != "grand total" && last != "sum") continue;
      fail("{}: its last row, {}, seems to hold sums: remove it, or rename it if it is a point", file,
           excerpt(texts->back()));
    }
  });
}

TableRows read_table(const Comm& comm, const TextFile& file, const TableLayout& layout,
                     const std::vector<Role>& roles) {
  const RowParser parser(file.name(), layout, roles);
  PerThread<Buffer<double>> scratch;
  TableRows table;
  std::vector<Points> parts;
  for (TableRows& block : file.parse(
           layout.start, [&](RecordCursor& records) { return parser.parse(records, scratch.local()); })) {
    parts.push_back(std::move(block.points));
    std::ranges::move(block.labels, std::back_inserter(table.labels));
    std::ranges::move(block.names, std::back_inserter(table.names));
    block = {};
  }
  table.points = stack(comm, std::move(parts), parser.features());

  const Index rows = comm.sum(table.points.rows());
  check_shape(file.name(), static_cast<double>(rows), static_cast<double>(layout.width));
  if (layout.promised_rows.value_or(rows) != rows) {
    fail("{}: its first line promises {} rows, but {} follow", file.name(),
         layout.promised_rows.value_or(rows), rows);
  }
  const Relocation relocation = Relocation::to_even(comm, table.points.rows());
  table = {relocation.move(std::move(table.points)), relocation.move(std::move(table.labels)),
           relocation.move(std::move(table.names))};
  respell_whole_numbers(comm, table.labels);
  refuse_totals(comm, file.name(), table);
  return table;
}

Contents read_csv(const Request& request) {
  if (!request.location.path.empty()) {
    fail("{} is a table, and has no data set {}: choose columns with --columns", request.file(),
         request.location.path);
  }
  const TextFile file(request.comm(), request.location.file, true);
  const TableLayout layout = find_layout(file, request.options, false);
  const std::vector<Role> roles = choose_roles(request, layout);
  const Features features(request, layout, roles);
  check_head(request, layout, features);
  TableRows table = read_table(request.comm(), file, layout, roles);
  Contents contents{std::move(table.points)};
  if (std::ranges::contains(roles, Role::kLabel)) contents.labels = std::move(table.labels);
  contents.row_names = std::move(table.names);
  contents.is_final = true;
  check_body(request, layout, features, contents);
  tell_roles(request, layout, roles);
  return contents;
}

Column read_csv_column(const Request& request) {
  const TextFile file(request.comm(), request.location.file, true);
  const TableLayout layout = find_layout(file, request.options, true);
  TableRows table = read_table(request.comm(), file, layout, choose_list_roles(request, layout));
  return {std::move(table.labels), std::move(table.names), layout.header_is_guessed};
}

}  // namespace

Format csv_format() {
  return {"csv", {".csv", ".tsv"}, {}, read_csv, nullptr, read_csv_column};
}

}  // namespace flatland::io
