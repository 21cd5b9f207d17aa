#include <algorithm>
#include <charconv>

#include "io/results/sheet.hpp"
#include "io/values/points.hpp"

// flatland's own files, as docs/formats.md lays them out.
namespace flatland::io {
namespace {

template <class T>
void write_sparse(const Comm& comm, Hdf5Writer& file, const std::string& path, const SparseRows<T>& rows) {
  const Index first = comm.partition(std::ssize(rows.values))[comm.rank()].begin;
  Buffer<Index> pointers(rows.offsets.begin() + (comm.is_root() ? 0 : 1), rows.offsets.end());
  for (Index& pointer : pointers) pointer += first;
  file.write<Index>(path + "/indptr", pointers);
  file.write(path + "/indices",
             std::span(reinterpret_cast<const std::int32_t*>(rows.columns.data()), rows.columns.size()));
  file.write<T>(path + "/data", rows.values);
  file.set_attributes(path, anndata_encoding("csr_matrix", "0.1.0"));
  file.set_attribute(path, "shape", std::vector<Index>{comm.sum(rows.rows()), rows.cols});
}

/// Empty unless each name is just how its integer is written.
std::vector<Index> as_integers(const std::vector<std::string>& names) {
  std::vector<Index> integers(names.size());
  for (std::size_t at = 0; at < names.size(); ++at) {
    std::from_chars(names[at].data(), names[at].data() + names[at].size(), integers[at]);
    if (std::to_string(integers[at]) != names[at]) return {};
  }
  return integers;
}

void write_labels(const Comm& comm, Hdf5Writer& file, const Labels& labels) {
  if (labels.empty()) return;
  const std::vector<Index> integers = as_integers(labels.names);
  if (comm.any(std::ranges::contains(labels.codes, Labels::kMissing)) || integers.empty()) {
    file.write<std::int32_t>("/labels", labels.codes);
    file.write_text("/label_names", on_root(comm, labels.names));
    return;
  }
  std::vector<Index> values(labels.codes.size());
  std::ranges::transform(labels.codes, values.begin(), [&](std::int32_t code) { return integers[code]; });
  file.write<Index>("/labels", values);
}

}  // namespace

std::span<const std::string> on_root(const Comm& comm, const std::vector<std::string>& texts) {
  return std::span(texts).first(comm.is_root() ? texts.size() : 0);
}

void write_matrix(const Comm& comm, Hdf5Writer& file, const std::string& path, const Points& values) {
  values.visit([&](auto stored) {
    if constexpr (kIsSparse<decltype(stored)>) {
      write_sparse(comm, file, path, *stored);
    } else {
      file.write(path, stored);
    }
  });
}

void write_sheet_hdf5(const Comm& comm, const std::filesystem::path& name, const Sheet& sheet) {
  Hdf5Writer file(comm, name);
  write_matrix(comm, file, sheet.is_map ? "/embedding" : "/points", sheet.values);
  write_labels(comm, file, sheet.labels);
  if (comm.any(!sheet.row_names.empty())) file.write_text("/row_names", sheet.row_names);
  for (const auto& [score, values] : sheet.point_scores) file.write<float>("/scores/" + score, values);
  write_record(comm, file, sheet.record);
  file.commit();
}

void write_graph(const Comm& comm, const std::filesystem::path& name, const Neighbors& neighbors,
                 const Record& record) {
  Hdf5Writer file(comm, name);
  const Matrix<Row>& indices = neighbors.indices;
  file.write("/neighbors/indices", MatrixView(reinterpret_cast<const std::int32_t*>(indices.data()),
                                              indices.rows(), indices.cols()));
  file.write<float>("/neighbors/distances", neighbors.distances.view());
  write_record(comm, file, record);
  if (neighbors.recall) file.set_attributes("/", {{"search_recall", *neighbors.recall}});
  file.commit();
}

}  // namespace flatland::io
