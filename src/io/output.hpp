#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "comm/comm.hpp"

namespace flatland::io {

/// A picture, a page or any other file that is not HDF5 says that flatland may replace it by holding this
/// text within its first or last 4096 bytes.
inline constexpr std::string_view kSignature = "Written by flatland";

/// Collective. Refuses an output that is one of the `inputs` (`file` or `file:/path`; other names are
/// ignored), that exists and was not written by flatland, or whose folder cannot be written. Makes the folder
/// if need be, and removes what a killed run left of this output. A file with no room for kSignature, such as
/// a CSV table, is also known by beginning with `own_start`.
void check_output(const Comm& comm, const std::filesystem::path& file, const std::vector<std::string>& inputs,
                  std::string_view own_start = {});

/// Not collective. A file under a temporary name, which is removed unless it is committed.
class PendingFile {
 public:
  explicit PendingFile(const std::filesystem::path& final_name);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  const std::filesystem::path& path() const { return temporary_; }
  /// Removes the temporary files that killed runs left for this final name. Those of other names may belong
  /// to a run on another node.
  void remove_leftovers() const;
  /// Throws unless the disk has room for a file of this size, and keeps that room.
  void reserve(Index bytes) const;
  void copy_from(const std::filesystem::path& original) const;
  /// Flushes the file to the disk and gives it the final name.
  void commit();

 private:
  std::filesystem::path final_;
  std::filesystem::path temporary_;
};

/// Not collective. Replaces a file atomically.
void write_file(const std::filesystem::path& file, std::string_view bytes);

/// Collective. The same for a file of all ranks' bytes, in rank order.
void write_file(const Comm& comm, const std::filesystem::path& file, std::string_view bytes);

/// A CSV cell for text: quoted where needed, and behind a `'` if a spreadsheet would take it for a formula.
std::string csv_text(std::string_view text);

}  // namespace flatland::io
