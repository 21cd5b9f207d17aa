#include <algorithm>

#include "core/fail.hpp"
#include "core/table.hpp"
#include "io/byte_stream.hpp"
#include "io/format.hpp"
#include "io/hdf5.hpp"
#include "io/text/strings.hpp"

namespace flatland::io {

FLATLAND_TABLE(Format, formats, hdf5_format, npy_format, idx_format, matrix_market_format, fvecs_format,
               bvecs_format, ivecs_format, edges_format, csv_format)

namespace {

const Format& recognise(const std::filesystem::path& file) {
  constexpr Index kLongestMagic = 32;
  const std::string first = ByteStream(file).read_some(kLongestMagic);
  for (const Format& format : formats()) {
    if (!format.magic.empty() && first.starts_with(format.magic)) return format;
  }
  std::string name = lowercase(file.filename().string());
  if (name.ends_with(".gz")) name.resize(name.rfind('.'));
  for (const Format& format : formats()) {
    for (const std::string_view ending : format.endings) {
      if (!ending.empty() && name.ends_with(ending)) return format;
    }
  }
  // HDF5's signature may follow a block of other bytes, as in MATLAB's files.
  return find_named(formats(), Hdf5Reader::is_hdf5(file) ? "hdf5" : "csv", "format");
}

}  // namespace

std::vector<std::string> format_names() {
  std::vector<std::string> names;
  for (const Format& format : formats()) names.emplace_back(format.name);
  return names;
}

const Format& format_of(const Request& request) {
  if (request.options.format) return find_named(formats(), *request.options.format, "format");
  const Format* format = nullptr;
  request.comm().together([&] { format = &recognise(request.location.file); });
  return *format;
}

void Request::refuse_names() const {
  if (!location.path.empty()) fail("{} holds one matrix, and no data set {}", file(), location.path);
  if (options.labels.value_or("none") != "none") {
    fail("cannot find the labels '{}': there is no such file, and {} has no named columns", *options.labels,
         file());
  }
}

}  // namespace flatland::io
