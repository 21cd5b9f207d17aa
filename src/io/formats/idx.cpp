#include <map>

#include "core/fail.hpp"
#include "io/columns.hpp"
#include "io/formats/raw_array.hpp"
#include "io/values/labels.hpp"

// MNIST's format: two zero bytes, a type, the number of dimensions, each one's size, and the values, all
// big-endian.
namespace flatland::io {
namespace {

using namespace std::string_view_literals;

std::optional<NumberType> idx_type(unsigned char code) {
  static const std::map<unsigned char, NumberType> kTypes{
      {0x08, {NumberType::kUnsigned, 1, true}}, {0x09, {NumberType::kSigned, 1, true}},
      {0x0b, {NumberType::kSigned, 2, true}},   {0x0c, {NumberType::kSigned, 4, true}},
      {0x0d, {NumberType::kFloat, 4, true}},    {0x0e, {NumberType::kFloat, 8, true}},
  };
  const auto found = kTypes.find(code);
  return found == kTypes.end() ? std::nullopt : std::optional(found->second);
}

double read_idx_size(ByteStream& stream) {
  std::array<unsigned char, 4> bytes{};
  stream.read(bytes.data(), bytes.size());
  double size = 0;
  for (const unsigned char byte : bytes) size = 256 * size + byte;
  return size;
}

RawArray read_idx_header(ByteStream& stream) {
  std::array<unsigned char, 4> magic{};
  stream.read_some(magic.data(), magic.size());
  const std::optional<NumberType> type = idx_type(magic[2]);
  const Index dimensions = magic[3];
  if (magic[0] != 0 || magic[1] != 0 || !type || dimensions == 0)
    fail("{} is not an IDX file", stream.name());
  const double rows = read_idx_size(stream);
  double cols = 1;
  for (Index dimension = 1; dimension < dimensions; ++dimension) cols *= read_idx_size(stream);
  return row_major_array(stream, 4 + 4 * dimensions, *type, rows, cols);
}

/// The labels of train-images-idx3-ubyte.gz are in train-labels-idx1-ubyte.gz.
std::optional<std::filesystem::path> idx_label_file(const std::filesystem::path& images) {
  std::string name = images.filename().string();
  for (const auto& [from, to] : {std::pair{"images"sv, "labels"sv}, std::pair{"idx3"sv, "idx1"sv}}) {
    if (!name.contains(from)) return std::nullopt;
    name.replace(name.find(from), from.size(), to);
  }
  const std::filesystem::path labels = images.parent_path() / name;
  return names_a_file(labels.string()) ? std::optional(labels) : std::nullopt;
}

Contents read_idx(const Request& request) {
  Contents contents = read_raw_array(request, read_idx_header);
  const auto labels = request.options.labels ? std::nullopt : idx_label_file(request.location.file);
  if (labels)
    contents.labels =
        read_texts(request.context, labels->string(), request.comm().sum(contents.points.rows()));
  return contents;
}

}  // namespace

Format idx_format() {
  Format format = raw_format<read_idx_header>("idx", {".idx", "-ubyte"}, "\0\0\x08"sv);
  format.read = read_idx;
  return format;
}

}  // namespace flatland::io
