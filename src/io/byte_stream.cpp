#include "io/byte_stream.hpp"

#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <system_error>

#include "core/fail.hpp"
#include "core/parallel.hpp"

namespace flatland::io {
namespace {

constexpr unsigned kStreamBuffer = 1U << 16;
constexpr double kBestDeflateRatio = 1032;

[[noreturn]] void fail_to_read(const std::string& name) {
  fail("cannot read {}: {}", name, std::generic_category().message(errno));
}

}  // namespace

void require_file(const std::filesystem::path& file) {
  if (access(file.c_str(), R_OK) != 0) fail_to_read(file.string());
  if (std::filesystem::is_directory(file)) fail("{} is a folder, not a file", file.string());
  if (!std::filesystem::is_regular_file(file)) fail("{} is a pipe or a device, not a file", file.string());
  if (std::filesystem::file_size(file) == 0) fail("{} is empty", file.string());
}

void ByteStream::Closer::operator()(gzFile_s* file) const {
  gzclose(file);
}

ByteStream::ByteStream(const std::filesystem::path& file) : name_(file.string()) {
  require_file(file);
  file_.reset(gzopen(file.c_str(), "rb"));
  if (!file_) fail_to_read(name_);
  gzbuffer(file_.get(), kStreamBuffer);
  compressed_ = gzdirect(file_.get()) == 0;
  file_size_ = static_cast<Index>(std::filesystem::file_size(file));
}

Index ByteStream::file_position() const {
  return gzoffset(file_.get());
}

void ByteStream::seek(Index position) {
  if (position != gztell(file_.get()) && gzseek(file_.get(), position, SEEK_SET) < 0) fail_to_read(name_);
}

Index ByteStream::read_some(void* into, Index count) {
  const auto got = static_cast<Index>(gzfread(into, 1, count, file_.get()));
  if (got == count) return got;
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (error == Z_ERRNO) fail_to_read(name_);
  if (error != Z_OK) fail("{}: its gzip data is {}", name_, error == Z_BUF_ERROR ? "cut short" : "damaged");
  return got;
}

std::string ByteStream::read_some(Index count) {
  std::string bytes(count, '\0');
  bytes.resize(read_some(bytes.data(), count));
  return bytes;
}

void ByteStream::read(void* into, Index count) {
  if (read_some(into, count) < count) fail("{} is cut short: it holds less than its header promises", name_);
}

void ByteStream::read_at(Index position, void* into, Index count) {
  if (compressed_ || count <= kBytesForThread) {
    seek(position);
    return read(into, count);
  }
  // Clearing fresh memory and copying from the system's cache take most of the time, and threads share both.
  for_blocks(count, kBytesForThread, [&](Range part) {
    ByteStream own(name_);
    own.seek(position + part.begin);
    own.read(static_cast<char*>(into) + part.begin, part.size());
  });
}

void ByteStream::expect_size(double size) const {
  const auto held = static_cast<double>(file_size_);
  if (compressed_ ? size <= held * kBestDeflateRatio : size == held) return;
  fail("{} {}: its header promises {:.0f} bytes, but the file has {}", name_,
       size > held ? "is cut short" : "is too long", size, file_size_);
}

Index ByteStream::size() {
  if (!compressed_) return file_size_;
  Buffer<char> scratch(Index{4} * kStreamBuffer);
  while (read_some(scratch.data(), std::ssize(scratch)) > 0) {
  }
  return gztell(file_.get());
}

void ByteStream::expect_end(Index size) {
  seek(size);
  if (!read_some(1).empty())
    fail("{} is too long: it goes on after the {} bytes that its header promises", name_, size);
}

}  // namespace flatland::io
