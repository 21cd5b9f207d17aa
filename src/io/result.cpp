#include "io/result.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include "core/fail.hpp"
#include "io/output.hpp"
#include "io/results/sheet.hpp"
#include "io/table/roles.hpp"

namespace flatland::io {
namespace {

struct OutputFormat {
  std::string_view ending;
  void (*write)(const Comm&, const std::filesystem::path&, const Sheet&);
};

constexpr auto kOutputFormats = std::to_array<OutputFormat>({
    {".h5ad", write_sheet_anndata},
    {".npy", write_sheet_npy},
    {".csv", write_sheet_csv},
    {".tsv", write_sheet_tsv},
});

/// Endings that promise something which an HDF5 file is not.
constexpr auto kMisleadingEndings = std::to_array<std::string_view>(
    {".gz", ".txt", ".npz", ".mtx", ".xlsx", ".json", ".parquet", ".png", ".svg", ".pdf", ".html"});

auto writer_for(const std::filesystem::path& file) {
  const std::string ending = lowercase(file.extension().string());
  if (std::ranges::contains(kMisleadingEndings, ending)) {
    fail<UsageError>("cannot write {}: choose from .h5, .h5ad, .npy, .csv and .tsv", file.string());
  }
  const auto format = std::ranges::find(kOutputFormats, ending, &OutputFormat::ending);
  return format == kOutputFormats.end() ? write_sheet_hdf5 : format->write;
}

}  // namespace

void Record::set_input(const Input& input) {
  attributes["input"] = input.source;
  attributes["input_checksum"] = input.checksum;
  store_options(attributes, input.options);
}

void check_result_output(const Comm& comm, const std::filesystem::path& file,
                         const std::vector<std::string>& inputs) {
  // A table of ours begins with its first coordinate's name, or has it next after the rows' names.
  const std::string names =
      fmt::format("{}{}", kNameColumn, writer_for(file) == write_sheet_tsv ? '\t' : ',');
  std::string start(names.size(), '\0');
  std::error_code ignored;
  if (std::filesystem::is_regular_file(file, ignored))
    std::ifstream(file).read(start.data(), std::ssize(start));
  check_outputs(comm, {file}, inputs, fmt::format("{}{}1", start == names ? names : "", kCoordinatePrefix));
}

void write_result(const Comm& comm, const std::filesystem::path& file, const Result& result) {
  writer_for(file)(
      comm, file,
      {true, result.embedding.view(), result.labels, result.row_names, result.point_scores, result.record});
}

void write_points(const Comm& comm, const std::filesystem::path& file, const Input& input,
                  const Record& record) {
  input.require_points("a file of points");
  writer_for(file)(comm, file, {false, input.points, input.labels, input.row_names, {}, record});
}

}  // namespace flatland::io
