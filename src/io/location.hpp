#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace flatland::io {

/// `file`, or `file:/path` for a data set within it.
struct Location {
  static Location parse(std::string_view name);
  std::string text() const;

  std::filesystem::path file;
  /// Empty, or begins with a slash.
  std::string path = {};
};

/// Whether a name is that of a file or of a data set in one, and not that of a column.
bool names_a_file(std::string_view name);

/// A graph is named as one file, or as its indices and its distances with a comma between them.
std::vector<std::string> graph_parts(std::string_view name);

}  // namespace flatland::io
