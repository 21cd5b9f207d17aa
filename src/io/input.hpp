#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "comm/context.hpp"
#include "flatland/neighbors.hpp"
#include "io/location.hpp"

// Every reader here is collective, fails on all ranks with one message, and gives rank r the rows
// Partition::even(rows, ranks)[r], so that the rows of different files line up.
namespace flatland::io {

inline constexpr Index kMaxColumns = Index{1} << 24;

/// What a file cannot say for itself.
struct InputOptions {
  std::optional<std::string> labels = {};
  std::optional<std::string> columns = {};
  std::optional<std::string> exclude = {};
  std::optional<std::string> row_names = {};
  std::optional<std::string> header = {};
  std::optional<std::string> decimal = {};
  std::optional<std::string> format = {};
  bool transpose = false;

  template <class Visitor>
  void visit(Visitor&& visitor) {
    visitor("labels", labels, "A column, a data set or a file with a class for each row; none for no labels");
    visitor("columns", columns, "The columns to use, by name or number from 1: a,b,5-9");
    visitor("exclude", exclude, "The columns to leave out");
    visitor("row-names", row_names, "Tables: the column that names the rows, or none");
    visitor("header", header, "Tables: whether the first row names the columns, yes or no");
    visitor("decimal", decimal, "Tables: the decimal mark, point or comma");
    visitor("format", format, "Where the file's name does not tell");
    visitor("transpose", transpose,
            "Matrix Market: the points are the columns, as in a table of genes by cells");
  }
};

/// One rank's share of an input.
struct Input {
  /// Throws, naming `purpose` (such as "score"), if the input is a network.
  void require_points(std::string_view purpose) const;

  /// Has no columns if the input is a network.
  Points points;
  /// Set for an edge list.
  std::optional<SparseRows<float>> network;
  Labels labels;
  /// Empty if the rows have no names, and on a rank without rows.
  std::vector<std::string> row_names;
  /// Over all ranks.
  Index rows = 0;
  /// The absolute file and the data set: read_input(source) finds it from any folder.
  std::string source;
  /// 16 hexadecimal digits. Equal values give equal checksums in any format, and on any number of ranks.
  std::string checksum;
  /// As it was read with.
  InputOptions options;
};

struct Shape {
  Index rows = 0;
  Index cols = 0;
  /// Values in memory over all ranks: rows x cols, unless sparse.
  Index stored = 0;
  /// What one of them takes once read: 1, 4 or 8, and 4 more for its column if sparse.
  Index value_bytes = 0;
  bool sparse = false;
};

std::vector<std::string> format_names();

Input read_input(const Context& context, std::string_view name, const InputOptions& options = {});

/// The same, but an HDF5 file's default data set is /embedding. See as_floats().
Input read_map(const Context& context, std::string_view name, const InputOptions& options = {});

/// Empty for a format without a header.
std::optional<Shape> read_header_shape(const Context& context, std::string_view name,
                                       const InputOptions& options);

Shape shape_of(const Comm& comm, const Points& points);

/// Reads only the header where the format has one.
Shape read_shape(const Context& context, std::string_view name, const InputOptions& options = {});

// The readers below refuse a file that has another number of rows than `rows`, with both numbers.

/// `name` is a file or a data set.
Labels read_labels(const Context& context, std::string_view name, Index rows);

/// Starting coordinates, for MapInput::start.
Matrix<float> read_start(const Context& context, std::string_view name, Index rows, Index dims);

/// A graph from `neighbors` or another tool. If there is an `input`, the graph must belong to it.
Neighbors read_graph(const Context& context, std::string_view name, const Input* input = nullptr);

/// The min(count, rows - 1) nearest neighbours in an input whose points are a square matrix of distances.
Neighbors nearest_in_distances(const Context& context, const Input& distances, Index count);

/// The inputs one below the other. The rows of a part without labels have missing ones.
Input join_inputs(const Comm& comm, std::vector<Input> parts);

/// Not collective. Values beyond the range of float are clamped to it.
Matrix<float> as_floats(const Points& points);

/// Collective. What read_input puts in Input::checksum.
std::string checksum(const Comm& comm, const Points& points);

}  // namespace flatland::io
