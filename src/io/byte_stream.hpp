#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "flatland/buffer.hpp"

struct gzFile_s;

namespace flatland::io {

/// Throws unless the name is that of a regular file that is not empty.
void require_file(const std::filesystem::path& file);

/// The bytes of a plain or gzip file. Seeking in a gzip file reads all that lies between.
class ByteStream {
 public:
  /// read_at() gives each thread parts of this size.
  static constexpr Index kBytesForThread = Index{1} << 22;

  explicit ByteStream(const std::filesystem::path& file);

  const std::string& name() const { return name_; }
  bool is_compressed() const { return compressed_; }
  /// On the disk.
  Index file_size() const { return file_size_; }
  /// How much of the file on the disk has been used.
  Index file_position() const;

  void seek(Index position);
  /// Returns fewer bytes only at the end.
  Index read_some(void* into, Index count);
  std::string read_some(Index count);
  void read(void* into, Index count);
  /// The same from a position, on all threads. Seek before reading on.
  void read_at(Index position, void* into, Index count);

  /// Refuses a file that cannot hold just the `size` bytes that its header promises.
  void expect_size(double size) const;
  /// Finds out, which for a gzip file takes reading it.
  Index size();
  /// Refuses a file that goes on after `size` bytes. Only this checks the checksum of a gzip file.
  void expect_end(Index size);

 private:
  struct Closer {
    void operator()(gzFile_s* file) const;
  };

  std::string name_;
  std::unique_ptr<gzFile_s, Closer> file_;
  Index file_size_ = 0;
  bool compressed_ = false;
};

}  // namespace flatland::io
