#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "comm/comm.hpp"

namespace flatland::io {

/// Not collective. A file under a temporary name, which is removed unless it is committed.
class PendingFile {
 public:
  explicit PendingFile(const std::filesystem::path& final_name);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  const std::filesystem::path& path() const { return temporary_; }

  /// Throws unless the disk has room for a file of this size, and keeps that room.
  void reserve(Index bytes) const;
  void copy_from(const std::filesystem::path& original) const;
  /// Flushes the file to the disk and gives it the final name.
  void commit();

 private:
  std::filesystem::path final_;
  std::filesystem::path temporary_;
};

/// Not collective. Refuses a file that cannot be written, and removes the temporary files that killed runs
/// left for these names. Those of other names may belong to a run on another node.
void prepare_to_write(std::span<const std::filesystem::path> files);

/// Collective. Replaces a file atomically with all ranks' pieces, in rank order.
void write_pieces(const Comm& comm, const std::filesystem::path& file,
                  std::span<const std::string_view> pieces);

/// Collective. The same with rank 0's bytes alone.
void write_file(const Comm& comm, const std::filesystem::path& file, std::string_view bytes);

}  // namespace flatland::io
