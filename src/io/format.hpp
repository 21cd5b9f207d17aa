#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/input.hpp"
#include "io/values/relocation.hpp"

namespace flatland::io {

enum class Purpose {
  kPoints,
  kMap,
  /// Numbers whose shape the caller checks, such as a graph: no column is suspected of being something else.
  kMatrix,
};

struct Request {
  const Comm& comm() const { return context.comm; }
  std::string file() const { return location.file.string(); }
  /// Throws if a data set or a label column is named, for a format that has none.
  void refuse_names() const;

  const Context& context;
  Location location;
  /// Its `labels` is "none", a name within the file, or empty for the file's own.
  InputOptions options = {};
  Purpose purpose = Purpose::kPoints;
};

/// A text for each row. An empty one is missing.
struct Column {
  Texts values;
  Texts row_names = {};
  /// Whether a table's first row was taken for a header only because its text does not occur again.
  bool header_is_guessed = false;
};

/// What a format finds in a file: this rank's rows of the even partition.
struct Contents {
  /// For a network, its edges once more.
  Points points;
  std::optional<SparseRows<float>> network = {};
  std::optional<Texts> labels = {};
  Texts row_names = {};
  /// The data set that was read.
  std::string path = {};
  /// For choosing columns by name.
  Texts column_names = {};
  /// Whether the format has itself chosen the columns, and refused NaN and infinity.
  bool is_final = false;
};

/// A format is a file in formats/ and a line in formats.cpp. Its functions are collective.
struct Format {
  std::string_view name;
  /// Of the file's name, without `.gz`.
  std::array<std::string_view, 3> endings;
  /// The first bytes, if they tell the format.
  std::string_view magic;
  Contents (*read)(const Request&);
  /// Null if the shape takes reading the file.
  Shape (*read_shape)(const Request&) = nullptr;
  /// The column that the location names. Null if it is a matrix of one column.
  Column (*read_column)(const Request&) = nullptr;
};

std::span<const Format> formats();

/// Collective. By the `format` option, the file's first bytes or its name. What is left is taken for a table.
const Format& format_of(const Request& request);

/// Collective. A file's points, with the chosen columns only, and all finite.
Contents read_contents(const Request& request);

/// Collective. The same for Purpose::kMatrix.
Points read_matrix(const Context& context, const Location& location);

}  // namespace flatland::io
