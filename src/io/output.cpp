#include "io/output.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#include "core/fail.hpp"
#include "core/random.hpp"
#include "io/hdf5.hpp"
#include "io/input.hpp"
#include "io/text/cells.hpp"

namespace flatland::io {
namespace {

namespace fs = std::filesystem;

constexpr Index kSignatureReach = 4096;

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

  void flush() const {
    if (fsync(descriptor_) != 0) fail_to_write(name_);
  }

 private:
  const fs::path& name_;
  int descriptor_;
};

std::string bytes_at(const fs::path& file, Index offset) {
  std::ifstream stream(file, std::ios::binary);
  std::string bytes(kSignatureReach, '\0');
  stream.seekg(offset).read(bytes.data(), kSignatureReach);
  bytes.resize(stream.gcount());
  return bytes;
}

/// A graph may be named as two files with a comma between them.
bool names_file(std::string_view input, const fs::path& file) {
  const std::size_t comma = input.find(',');
  std::error_code ignored;
  const auto is_file = [&](std::string_view name) {
    return fs::equivalent(Location::parse(name).file, file, ignored);
  };
  return is_file(input) || is_file(input.substr(0, comma)) || is_file(input.substr(comma + 1));
}

bool is_own_file(const fs::path& file, std::string_view own_start) {
  if (!fs::is_regular_file(file)) return false;
  const auto size = static_cast<Index>(fs::file_size(file));
  // As from mktemp: there is nothing to lose.
  if (size == 0) return true;
  if (Hdf5Reader::is_hdf5(file)) {
    return find_attribute<std::string>(Hdf5Reader(file).attributes(), "creator") == kCreator;
  }
  const std::string head = bytes_at(file, 0);
  if (!own_start.empty() && head.starts_with(own_start)) return true;
  const std::string tail = bytes_at(file, std::max<Index>(0, size - kSignatureReach));
  return head.find(kSignature) != std::string::npos || tail.find(kSignature) != std::string::npos;
}

/// How the temporary names of one final name begin.
std::string temporary_prefix(const fs::path& file) {
  const std::string name = file.filename().string();
  return fmt::format(".flatland-{:016x}-", hash_bytes(std::as_bytes(std::span(name))));
}

}  // namespace

void check_output(const Comm& comm, const fs::path& file, const std::vector<std::string>& inputs,
                  std::string_view own_start) {
  comm.together([&] {
    if (!comm.is_root()) return;
    std::error_code error;
    for (const std::string& input : inputs) {
      if (names_file(input, file)) {
        fail("the output {} is also an input: choose another name", file.string());
      }
    }
    if (!file.has_filename() || fs::is_directory(file, error))
      fail("the output {} is a folder", file.string());
    if (fs::exists(file, error) && !is_own_file(file, own_start)) {
      fail("{} exists, and flatland did not write it: remove it, or choose another name", file.string());
    }
    if (error == std::errc::filename_too_long) fail_to_write(file, error.value());
    PendingFile(file).remove_leftovers();
  });
}

PendingFile::PendingFile(const fs::path& final_name) : final_(final_name) {
  std::error_code error;
  if (fs::is_symlink(final_, error)) final_ = fs::weakly_canonical(final_);
  if (final_.has_parent_path()) {
    fs::create_directories(final_.parent_path(), error);
    if (error) fail_to_write(final_, error.value());
  }
  temporary_ =
      final_.parent_path() / fmt::format("{}{:08x}.tmp", temporary_prefix(final_), std::random_device()());
  const OpenFile created(temporary_, final_, O_CREAT | O_EXCL);
}

PendingFile::~PendingFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void PendingFile::remove_leftovers() const {
  const std::string prefix = temporary_prefix(final_);
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(fs::absolute(final_).parent_path(), ignored)) {
    if (file.filename().string().starts_with(prefix) && file.filename() != temporary_.filename())
      fs::remove(file, ignored);
  }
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

void write_file(const fs::path& file, std::string_view bytes) {
  PendingFile pending(file);
  OpenFile(pending.path(), file).write(0, bytes);
  pending.commit();
}

void write_file(const Comm& comm, const fs::path& file, std::string_view bytes) {
  std::optional<PendingFile> pending;
  std::string temporary;
  comm.together([&] {
    if (comm.is_root()) temporary = pending.emplace(file).path().string();
  });
  comm.broadcast(temporary);
  const Index offset = comm.partition(std::ssize(bytes))[comm.rank()].begin;
  comm.together([&] {
    const OpenFile part(temporary, file);
    part.write(offset, bytes);
    part.flush();
  });
  comm.together([&] {
    if (pending) pending->commit();
  });
}

std::string csv_text(std::string_view text) {
  const std::string_view bare = text.substr(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
  const bool is_formula = bare.find_first_of("=+-@") == 0 && !parse_number(bare);
  std::string cell = is_formula ? "'" : "";
  for (const char character : text) cell.append(character == '"' ? 2 : 1, character);
  const bool is_plain = cell.find_first_of(",;\t\"\r\n") == std::string::npos && !text.starts_with(' ') &&
                        !text.ends_with(' ') && (text.empty() || !means_missing(text));
  return is_plain ? cell : '"' + cell + '"';
}

}  // namespace flatland::io
