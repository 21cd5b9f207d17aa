#include <algorithm>

#include "core/fail.hpp"
#include "io/hdf5/anndata.hpp"
#include "io/text/strings.hpp"
#include "io/values/dense.hpp"

// Any HDF5 file, AnnData's among them: which data sets are the points, the labels and the names.
namespace flatland::io {
namespace {

struct Inventory {
  Texts matrices;
  Texts lists;
};

Inventory take_inventory(const Hdf5Reader& file) {
  Inventory inventory;
  file.walk("/", [&](const std::string& path) {
    const bool is_sparse = is_sparse_group(file, path);
    if (is_sparse) inventory.matrices.push_back(path);
    if (file.is_dataset(path)) {
      const Hdf5Array array = file.array(path);
      if (array.dimensions > 1 && array.is_numeric()) inventory.matrices.push_back(path);
      if (array.dimensions == 1) inventory.lists.push_back(path);
    }
    return !is_sparse;
  });
  return inventory;
}

std::optional<std::string> first_present(const Hdf5Reader& file, const Texts& paths) {
  const auto found = std::ranges::find_if(paths, [&](const std::string& path) { return file.has(path); });
  return found == paths.end() ? std::nullopt : std::optional(*found);
}

std::string find_matrix(const Hdf5Reader& file, const Request& request) {
  const std::string& asked = request.location.path;
  if (!asked.empty()) {
    if (file.has(asked) && (!file.is_group(asked) || is_sparse_group(file, asked))) return asked;
    fail("{} has no data set {}; its matrices: {}", request.file(), asked,
         listed(take_inventory(file).matrices));
  }
  const bool wants_points = request.purpose == Purpose::kPoints;
  const std::string method = find_attribute<std::string>(file.attributes(), "method").value_or("umap");
  const Texts usual =
      wants_points ? Texts{"/points", "/X", "/train"} : Texts{"/embedding", "/obsm/X_" + method};
  if (const auto path = first_present(file, usual)) return *path;
  const Texts matrices = take_inventory(file).matrices;
  if (matrices.size() == 1) return matrices[0];
  if (matrices.empty()) fail("{} has no data set {}, and no other matrix", request.file(), usual[0]);
  fail("{0} has no data set {1}, and several matrices: {2}. Name one, as in {0}:{3}", request.file(),
       usual[0], listed(matrices), matrices[0]);
}

std::string find_named_column(const Hdf5Reader& file, const std::string& name, const Request& request) {
  const std::string path = name.starts_with('/') ? name : "/" + name;
  if (const auto found = first_present(file, {"/obs" + path, path, "/scores" + path})) return *found;
  const Texts known = file.is_group("/obs") ? file.children("/obs") : take_inventory(file).lists;
  fail("there is no file {}, and {} has no such column; its columns: {}", excerpt(name), request.file(),
       listed(known));
}

std::optional<std::string> usual_labels(const Hdf5Reader& file, const std::string& matrix) {
  // A map that was added to an AnnData file records which of its columns were the labels.
  const std::string drawn_with = find_attribute<std::string>(file.attributes(), "labels").value_or("labels");
  const bool is_column = !drawn_with.contains('/');
  return first_present(file, {matrix.substr(0, matrix.rfind('/') + 1) + "labels", "/labels",
                              "/obs/" + (is_column ? drawn_with : "labels"), "/obs/labels", "/obs/label"});
}

std::optional<std::string> find_labels(const Hdf5Reader& file, const Request& request,
                                       const std::string& matrix, Index rows) {
  const std::optional<std::string>& asked = request.options.labels;
  if (asked == "none") return std::nullopt;
  std::optional<std::string> path =
      asked ? find_named_column(file, *asked, request) : usual_labels(file, matrix);
  if (!path || column_length(file, *path) == rows) return path;
  const std::string mismatch = fmt::format("{} has {} labels, but {} has {} rows", file.place(*path),
                                           column_length(file, *path), matrix, rows);
  const bool is_main = request.location.path.empty() || matrix == "/points" || matrix == "/embedding";
  if (asked || is_main) fail("{}", mismatch);
  request.context.observer().note(mismatch + ": they are not used");
  return std::nullopt;
}

Texts read_row_names(const Comm& comm, const Hdf5Reader& file, Index rows) {
  const std::optional<std::string> path = file.has("/row_names") ? "/row_names" : index_column(file, "/obs");
  if (!path || column_length(file, *path) != rows) return {};
  return read_hdf5_column(file, *path, Partition::even(rows, comm.size())[comm.rank()]);
}

Texts read_column_names(const Hdf5Reader& file, const std::string& matrix, Index cols) {
  if (matrix != "/X" && matrix != "/raw/X" && !matrix.starts_with("/layers/")) return {};
  const std::optional<std::string> path = index_column(file, matrix == "/raw/X" ? "/raw/var" : "/var");
  if (!path || column_length(file, *path) != cols) return {};
  return read_hdf5_column(file, *path, {0, cols});
}

/// A file, with the matrix that a request means.
struct OpenMatrix {
  explicit OpenMatrix(const Request& request) : file(request.comm(), request.location) {
    request.comm().together([&] {
      file.check_version();
      path = find_matrix(file, request);
      if (is_sparse_group(file, path)) {
        sparse = find_sparse_group(file, path);
        shape = {sparse->rows, sparse->cols, sparse->entries, sparse->fits_float ? 8 : 12, true};
      } else {
        dense = file.dense_source(path);
        shape = shape_of(dense);
      }
    });
  }

  Hdf5Reader file;
  std::string path;
  Shape shape;
  std::optional<SparseGroup> sparse;
  DenseSource dense;
};

Contents read_hdf5(const Request& request) {
  const Comm& comm = request.comm();
  const OpenMatrix matrix(request);
  const Hdf5Reader& file = matrix.file;
  const Index rows = matrix.shape.rows;
  Contents contents;
  contents.path = matrix.path;
  comm.together([&] {
    if (const auto labels = find_labels(file, request, matrix.path, rows)) {
      contents.labels = read_hdf5_column(file, *labels, Partition::even(rows, comm.size())[comm.rank()]);
    }
  });
  comm.together([&] {
    contents.row_names = read_row_names(comm, file, rows);
    if (!request.options.columns && !request.options.exclude) return;
    contents.column_names = read_column_names(file, matrix.path, matrix.shape.cols);
  });
  contents.points =
      matrix.sparse ? read_sparse_group(comm, file, *matrix.sparse) : read_dense(comm, matrix.dense);
  return contents;
}

Shape read_hdf5_shape(const Request& request) {
  return OpenMatrix(request).shape;
}

std::string find_sole_column(const Hdf5Reader& file, const Request& request) {
  if (!request.location.path.empty()) return find_named_column(file, request.location.path, request);
  if (const auto labels = usual_labels(file, "/")) return *labels;
  const Texts lists = take_inventory(file).lists;
  if (lists.size() == 1) return lists[0];
  fail("{0} has no data set /labels: name one, as in {0}:/path. Its lists: {1}", request.file(),
       listed(lists));
}

Column read_hdf5_list(const Request& request) {
  const Comm& comm = request.comm();
  const Hdf5Reader file(comm, request.location);
  Column column;
  comm.together([&] {
    const std::string path = find_sole_column(file, request);
    const Index rows = column_length(file, path);
    column.values = read_hdf5_column(file, path, Partition::even(rows, comm.size())[comm.rank()]);
    column.row_names = read_row_names(comm, file, rows);
  });
  return column;
}

}  // namespace

Format hdf5_format() {
  return {"hdf5", {".h5", ".hdf5", ".h5ad"}, "\x89HDF\r\n\x1a\n", read_hdf5, read_hdf5_shape, read_hdf5_list};
}

}  // namespace flatland::io
