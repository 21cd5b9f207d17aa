#include "io/pending_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <system_error>

#include "core/fail.hpp"
#include "core/random.hpp"

namespace flatland::io {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const fs::path& file, int error = errno) {
  fail("cannot write {}: {}", file.string(), std::generic_category().message(error));
}

/// A temporary file that is open for writing. Its errors bear the final name.
class OpenFile {
 public:
  OpenFile(const fs::path& temporary, const fs::path& name, int flags = 0)
      : name_(name), descriptor_(open(temporary.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666)) {
    if (descriptor_ < 0) fail_to_write(name_);
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { close(descriptor_); }

  void write(Index offset, std::string_view bytes) const {
    while (!bytes.empty()) {
      const Index written = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
      if (written < 0 && errno != EINTR) fail_to_write(name_);
      bytes.remove_prefix(std::max<Index>(written, 0));
      offset += std::max<Index>(written, 0);
    }
  }

  void reserve(Index bytes) const {
    if (fallocate(descriptor_, 0, 0, bytes) != 0 && errno != EOPNOTSUPP && errno != EINTR)
      fail_to_write(name_);
  }

  /// Lets the disk work while more is written. Any error shows in flush().
  void begin_flush(Index offset, Index bytes) const {
    sync_file_range(descriptor_, offset, bytes, SYNC_FILE_RANGE_WRITE);
  }

  void flush() const {
    if (fsync(descriptor_) != 0) fail_to_write(name_);
  }

 private:
  const fs::path& name_;
  int descriptor_;
};

/// A temporary name is a stem that stands for the final name, a dash, and a random end.
std::string temporary_name(const fs::path& file) {
  const std::string name = file.filename().string();
  return fmt::format(".flatland-{:016x}-{:08x}.tmp", hash_bytes(std::as_bytes(std::span(name))),
                     std::random_device()());
}

std::string temporary_stem(const fs::path& temporary) {
  const std::string name = temporary.filename().string();
  return name.substr(0, name.rfind('-'));
}

}  // namespace

PendingFile::PendingFile(const fs::path& final_name) : final_(final_name) {
  std::error_code error;
  if (fs::is_symlink(final_, error)) final_ = fs::weakly_canonical(final_);
  if (error == std::errc::filename_too_long) fail_to_write(final_, error.value());
  if (final_.has_parent_path()) {
    fs::create_directories(final_.parent_path(), error);
    if (error) fail_to_write(final_, error.value());
  }
  temporary_ = final_.parent_path() / temporary_name(final_);
  const OpenFile created(temporary_, final_, O_CREAT | O_EXCL);
}

PendingFile::~PendingFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void PendingFile::reserve(Index bytes) const {
  OpenFile(temporary_, final_).reserve(bytes);
}

void PendingFile::copy_from(const fs::path& original) const {
  const fs::perms usual = fs::status(temporary_).permissions();
  std::error_code error;
  fs::copy_file(original, temporary_, fs::copy_options::overwrite_existing, error);
  if (error) fail_to_write(final_, error.value());
  fs::permissions(temporary_, usual);
}

void PendingFile::commit() {
  OpenFile(temporary_, final_).flush();
  std::error_code error;
  // A file that its owner made private stays so.
  if (fs::exists(final_, error)) fs::permissions(temporary_, fs::status(final_).permissions(), error);
  fs::rename(temporary_, final_, error);
  if (error) fail_to_write(final_, error.value());
  temporary_.clear();
}

void prepare_to_write(std::span<const fs::path> files) {
  std::map<fs::path, std::set<std::string>> stems_in_folder;
  for (const fs::path& file : files) {
    const PendingFile trial(file);
    stems_in_folder[fs::absolute(trial.path()).parent_path()].insert(temporary_stem(trial.path()));
  }
  std::error_code ignored;
  for (const auto& [folder, stems] : stems_in_folder) {
    for (const fs::path& file : fs::directory_iterator(folder, ignored)) {
      if (stems.contains(temporary_stem(file))) fs::remove(file, ignored);
    }
  }
}

void write_pieces(const Comm& comm, const fs::path& file, std::span<const std::string_view> pieces) {
  std::optional<PendingFile> pending;
  std::string temporary;
  comm.together([&] {
    if (comm.is_root()) temporary = pending.emplace(file).path().string();
  });
  comm.broadcast(temporary);
  Index bytes = 0;
  for (const std::string_view piece : pieces) bytes += std::ssize(piece);
  Index offset = comm.partition(bytes)[comm.rank()].begin;
  comm.together([&] {
    const OpenFile part(temporary, file);
    for (const std::string_view piece : pieces) {
      part.write(offset, piece);
      part.begin_flush(offset, std::ssize(piece));
      offset += std::ssize(piece);
    }
    part.flush();
  });
  comm.together([&] {
    if (pending) pending->commit();
  });
}

void write_file(const Comm& comm, const fs::path& file, std::string_view bytes) {
  write_pieces(comm, file, std::span(&bytes, comm.is_root() ? 1 : 0));
}

}  // namespace flatland::io
