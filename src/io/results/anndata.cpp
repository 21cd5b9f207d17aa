#include "io/hdf5/anndata.hpp"

#include "core/fail.hpp"
#include "io/results/sheet.hpp"

// A map goes into a copy of the AnnData file that it was made from, or else into a new one.
namespace flatland::io {
namespace {

/// Empty unless the record's input is an AnnData file of so many rows.
std::filesystem::path original_anndata(const Comm& comm, const Record& record, Index rows) {
  const std::string source = find_attribute<std::string>(record.attributes, "input").value_or("");
  const std::filesystem::path path = Location::parse(source).file;
  if (comm.any(!names_a_file(source) || !Hdf5Reader::is_hdf5(path))) return {};
  const Hdf5Reader file(comm, {path});
  bool is_original = false;
  comm.together([&] {
    const std::optional<std::string> index = index_column(file, "/obs");
    is_original = is_anndata(file) && index && column_length(file, *index) == rows;
  });
  return comm.any(!is_original) ? "" : path;
}

Texts numbered(Range rows) {
  Texts numbers;
  for (Index row = rows.begin; row < rows.end; ++row) numbers.push_back(std::to_string(row));
  return numbers;
}

void write_strings(Hdf5Writer& file, const std::string& path, std::span<const std::string> texts) {
  file.write_text(path, texts);
  file.set_attributes(path, anndata_encoding("string-array", "0.2.0"));
}

void write_frame(Hdf5Writer& file, const std::string& path, const Texts& index, const Texts& columns) {
  write_strings(file, path + "/_index", index);
  file.set_attributes(path, anndata_encoding("dataframe", "0.2.0"));
  file.set_attributes(path, {{"_index", "_index"}});
  file.set_attribute(path, "column-order", columns);
}

void write_categories(const Comm& comm, Hdf5Writer& file, const std::string& path, const Labels& labels) {
  file.write<std::int32_t>(path + "/codes", labels.codes);
  file.set_attributes(path + "/codes", anndata_encoding("array", "0.2.0"));
  write_strings(file, path + "/categories", on_root(comm, labels.names));
  file.set_attributes(path, anndata_encoding("categorical", "0.2.0"));
  file.set_attributes(path, {{"ordered", std::int64_t{0}}});
}

void write_array(const Comm& comm, Hdf5Writer& file, const std::string& path, const Points& values) {
  write_matrix(comm, file, path, values);
  if (!values.is_sparse()) file.set_attributes(path, anndata_encoding("array", "0.2.0"));
}

}  // namespace

Attributes anndata_encoding(std::string type, std::string version) {
  return {{"encoding-type", std::move(type)}, {"encoding-version", std::move(version)}};
}

void write_sheet_anndata(const Comm& comm, const std::filesystem::path& name, const Sheet& sheet) {
  const Partition rows = comm.partition(sheet.values.rows());
  const std::filesystem::path original =
      sheet.is_map ? original_anndata(comm, sheet.record, rows.rows()) : "";
  Hdf5Writer file(comm, name, original);
  if (original.empty()) {
    file.set_attributes("/", anndata_encoding("anndata", "0.1.0"));
    const bool named = comm.any(!sheet.row_names.empty());
    write_frame(file, "/obs", named ? sheet.row_names : numbered(rows[comm.rank()]),
                sheet.labels.empty() ? Texts{} : Texts{"labels"});
    if (!sheet.labels.empty()) write_categories(comm, file, "/obs/labels", sheet.labels);
    write_frame(file, "/var", numbered({0, sheet.is_map || !comm.is_root() ? 0 : sheet.values.cols()}), {});
  }
  const std::string method =
      find_attribute<std::string>(sheet.record.attributes, "method").value_or("flatland");
  write_array(comm, file, sheet.is_map ? "/obsm/X_" + method : "/X", sheet.values);
  for (const auto& [score, values] : sheet.point_scores) {
    write_array(comm, file, fmt::format("/obsm/{}_{}", method, score),
                MatrixView(values.data(), std::ssize(values), 1));
  }
  file.set_attributes("/obsm", anndata_encoding("dict", "0.1.0"));
  // anndata refuses a file with a group that it does not know, such as /run.
  write_record(comm, file, {sheet.record.attributes, {}});
  file.commit();
}

}  // namespace flatland::io
