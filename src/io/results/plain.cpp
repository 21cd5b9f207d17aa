#include <fmt/compile.h>

#include <array>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "io/output.hpp"
#include "io/pending_file.hpp"
#include "io/results/sheet.hpp"
#include "io/table/roles.hpp"
#include "io/values/points.hpp"

// NumPy's format and tables.
namespace flatland::io {
namespace {

void require_dense(const std::filesystem::path& file, const Sheet& sheet) {
  if (sheet.values.is_sparse()) fail("{} cannot hold sparse points: write .h5 or .h5ad", file.string());
}

std::string npy_header(Index rows, Index cols, Index bytes) {
  constexpr Index kAlignment = 64;
  const std::string_view start("\x93NUMPY\x01\x00", 8);
  std::string dictionary =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}, {}), }} # {}",
                  bytes == 1 ? "|u" : "<f", bytes, rows, cols, kSignature);
  const Index before = std::ssize(start) + 2;
  const Index length = round_up(before + std::ssize(dictionary) + 1, kAlignment) - before;
  dictionary.resize(length - 1, ' ');
  return fmt::format("{}{}{}{}\n", start, static_cast<char>(length % 256), static_cast<char>(length / 256),
                     dictionary);
}

/// The shortest text that reads back as the same T, and the delimiter.
template <class T>
void append_number(std::string& text, T number, char delimiter) {
  std::array<char, 32> cell;
  char* end = fmt::format_to(cell.data(), FMT_COMPILE("{}"), number);
  *end++ = delimiter;
  text.append(cell.data(), end - cell.data());
}

/// A map is read back as floats, but points must read back as the same doubles.
void append_values(std::string& text, const Sheet& sheet, std::span<const double> values, char delimiter) {
  for (const double value : values) {
    if (sheet.is_map) {
      append_number(text, static_cast<float>(value), delimiter);
    } else {
      append_number(text, value, delimiter);
    }
  }
}

std::string table_header(const Sheet& sheet, bool named, char delimiter) {
  std::string header = named ? fmt::format("{}{}", kNameColumn, delimiter) : "";
  for (Index col = 1; col <= sheet.values.cols(); ++col)
    header += fmt::format("{}{}{}", kCoordinatePrefix, col, delimiter);
  if (!sheet.labels.empty()) header += fmt::format("label{}", delimiter);
  for (const auto& score : sheet.point_scores) header += csv_text(score.first) + delimiter;
  header.back() = '\n';
  return header;
}

void append_rows(std::string& text, const Sheet& sheet, Range rows, bool named, char delimiter) {
  std::vector<double> values(sheet.values.cols());
  for (Index row = rows.begin; row < rows.end; ++row) {
    if (named) text += csv_text(sheet.row_names[row]) + delimiter;
    sheet.values.copy_row(row, values);
    append_values(text, sheet, values, delimiter);
    if (!sheet.labels.empty()) {
      const std::int32_t code = sheet.labels.codes[row];
      text += (code == Labels::kMissing ? "" : csv_text(sheet.labels.names[code])) + delimiter;
    }
    for (const auto& score : sheet.point_scores) append_number(text, score.second[row], delimiter);
    text.back() = '\n';
  }
}

void write_table(const Comm& comm, const std::filesystem::path& file, const Sheet& sheet, char delimiter) {
  constexpr Index kValuesInPiece = Index{1} << 18;
  require_dense(file, sheet);
  const bool named = comm.any(!sheet.row_names.empty());
  const Index rows_in_piece = divide_up(kValuesInPiece, sheet.values.cols());
  std::vector<Buffer<char>> texts(divide_up(sheet.values.rows(), rows_in_piece));
  PerThread<std::string> scratch;
  for_blocks(sheet.values.rows(), rows_in_piece, [&](Range rows) {
    std::string& text = scratch.local();
    text.clear();
    append_rows(text, sheet, rows, named, delimiter);
    texts[rows.begin / rows_in_piece].assign(text.begin(), text.end());
  });
  const std::string header = comm.is_root() ? table_header(sheet, named, delimiter) : "";
  std::vector<std::string_view> pieces{header};
  for (const Buffer<char>& text : texts) pieces.emplace_back(text.data(), text.size());
  write_pieces(comm, file, pieces);
}

}  // namespace

void write_sheet_npy(const Comm& comm, const std::filesystem::path& file, const Sheet& sheet) {
  require_dense(file, sheet);
  const Index rows = comm.sum(sheet.values.rows());
  const std::string header =
      comm.is_root() ? npy_header(rows, sheet.values.cols(), value_bytes(sheet.values)) : "";
  std::vector<std::string_view> pieces{header};
  sheet.values.visit([&](auto stored) {
    if constexpr (!kIsSparse<decltype(stored)>) {
      pieces.emplace_back(reinterpret_cast<const char*>(stored.data()), stored.values().size_bytes());
    }
  });
  write_pieces(comm, file, pieces);
}

void write_sheet_csv(const Comm& comm, const std::filesystem::path& file, const Sheet& sheet) {
  write_table(comm, file, sheet, ',');
}

void write_sheet_tsv(const Comm& comm, const std::filesystem::path& file, const Sheet& sheet) {
  write_table(comm, file, sheet, '\t');
}

}  // namespace flatland::io
