#include "io/output.hpp"

#include <fstream>
#include <system_error>

#include "core/fail.hpp"
#include "io/hdf5.hpp"
#include "io/location.hpp"
#include "io/pending_file.hpp"

namespace flatland::io {
namespace {

namespace fs = std::filesystem;

constexpr Index kSignatureReach = 4096;

std::string bytes_at(const fs::path& file, Index offset) {
  std::ifstream stream(file, std::ios::binary);
  std::string bytes(kSignatureReach, '\0');
  stream.seekg(offset).read(bytes.data(), kSignatureReach);
  bytes.resize(stream.gcount());
  return bytes;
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
  return head.contains(kSignature) || tail.contains(kSignature);
}

void refuse_loss(const fs::path& file, const std::vector<std::string>& inputs, std::string_view own_start) {
  std::error_code ignored;
  if (!file.has_filename() || fs::is_directory(file, ignored)) {
    fail("the output {} is a folder", file.string());
  }
  if (!fs::exists(file, ignored)) return;
  for (const std::string& input : inputs) {
    if (fs::equivalent(Location::parse(input).file, file, ignored)) {
      fail("the output {} is also an input: choose another name", file.string());
    }
  }
  if (!is_own_file(file, own_start)) {
    fail("{} exists, and flatland did not write it: remove it, or choose another name", file.string());
  }
}

}  // namespace

void check_outputs(const Comm& comm, const std::vector<fs::path>& files,
                   const std::vector<std::string>& inputs, std::string_view own_start) {
  comm.together([&] {
    if (!comm.is_root()) return;
    for (const fs::path& file : files) refuse_loss(file, inputs, own_start);
    prepare_to_write(files);
  });
}

}  // namespace flatland::io
