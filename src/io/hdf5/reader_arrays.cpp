#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "core/fail.hpp"
#include "io/byte_stream.hpp"
#include "io/hdf5/chunks.hpp"
#include "io/text/strings.hpp"
#include "io/values/dense.hpp"

// The reader's view of data sets.
namespace flatland::io {
namespace {

/// Deflate reaches 1032. Beyond this, the values were never written.
constexpr double kBestCompression = 4096;
constexpr double kMostValues = 0x1p56;

Hdf5Array::Kind kind_of(hid_t type) {
  switch (H5Tget_class(type)) {
    case H5T_INTEGER:
    case H5T_ENUM:
      return H5Tget_sign(type) == H5T_SGN_NONE ? Hdf5Array::kUnsigned : Hdf5Array::kSigned;
    case H5T_FLOAT:
      return Hdf5Array::kFloat;
    case H5T_STRING:
      return Hdf5Array::kText;
    default:
      return Hdf5Array::kOther;
  }
}

bool is_half(hid_t type) {
  constexpr std::size_t kHalfBias = 15;
  return H5Tget_class(type) == H5T_FLOAT && H5Tget_size(type) == 2 && H5Tget_ebias(type) == kHalfBias;
}

/// What a data set is read as. HDF5 converts byte orders and unusual types, but is very slow with halves.
NumberType number_type(hid_t type, const Hdf5Array& array) {
  const auto bytes = static_cast<int>(std::bit_ceil<std::size_t>(std::min<Index>(array.value_bytes, 8)));
  if (is_half(type)) return {NumberType::kFloat, 2, H5Tget_order(type) == H5T_ORDER_BE};
  if (array.kind == Hdf5Array::kFloat) return {NumberType::kFloat, std::max(bytes, 4), false};
  return {array.kind == Hdf5Array::kSigned ? NumberType::kSigned : NumberType::kUnsigned, bytes, false};
}

hid_t memory_type(NumberType type) {
  if (type.kind == NumberType::kFloat) return type.bytes == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  const std::array signed_types{H5T_NATIVE_INT8, H5T_NATIVE_INT16, H5T_NATIVE_INT32, H5T_NATIVE_INT64};
  const std::array unsigned_types{H5T_NATIVE_UINT8, H5T_NATIVE_UINT16, H5T_NATIVE_UINT32, H5T_NATIVE_UINT64};
  const int size_class = std::countr_zero(static_cast<unsigned>(type.bytes));
  return (type.kind == NumberType::kSigned ? signed_types : unsigned_types).at(size_class);
}

/// One value, if the data set is not chunked.
struct ChunkShape {
  explicit ChunkShape(hid_t dataset) {
    std::array<hsize_t, H5S_MAX_RANK> sizes{};
    const int dimensions = H5Pget_chunk(Hdf5Handle(H5Dget_create_plist(dataset)), H5S_MAX_RANK, sizes.data());
    rows = std::max<Index>(1, static_cast<Index>(sizes[0]));
    for (int at = 0; at < dimensions; ++at) values *= static_cast<double>(sizes.at(at));
  }

  Index rows = 1;
  double values = 1;
};

void check_filters(hid_t creation, const std::string& place) {
  for (int at = 0; at < H5Pget_nfilters(creation); ++at) {
    const H5Z_filter_t filter = H5Pget_filter2(creation, at, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
    if (H5Zfilter_avail(filter) <= 0) {
      fail("{} is compressed with HDF5 filter {}: set HDF5_PLUGIN_PATH to the folder of its plugin", place,
           filter);
    }
  }
}

/// A link may have led into another file than the one that was opened.
std::string file_holding(hid_t dataset) {
  std::string file(H5Fget_name(dataset, nullptr, 0), '\0');
  H5Fget_name(dataset, file.data(), file.size() + 1);
  return file;
}

/// HDF5 reads on one thread, but numbers that lie in the file as they will in memory need none of its help.
bool read_plain_rows(hid_t dataset, Range rows, Index cols, hid_t type, void* values) {
  const Index row_bytes = cols * static_cast<Index>(H5Tget_size(type));
  if (rows.size() * row_bytes <= ByteStream::kBytesForThread || H5Tget_class(type) == H5T_STRING)
    return false;
  const haddr_t offset = H5Dget_offset(dataset);
  if (offset == HADDR_UNDEF || std::cmp_less(H5Dget_storage_size(dataset), rows.end * row_bytes) ||
      H5Tequal(Hdf5Handle(H5Dget_type(dataset)), type) <= 0) {
    return false;
  }
  ByteStream stream(file_holding(dataset));
  // A user block may begin as gzip does.
  if (stream.is_compressed()) return false;
  stream.read_at(static_cast<Index>(offset) + rows.begin * row_bytes, values, rows.size() * row_bytes);
  return true;
}

}  // namespace

Hdf5Array Hdf5Reader::array(const std::string& path) const {
  const Hdf5Handle dataset = open(path);
  if (H5Iget_type(dataset) != H5I_DATASET) fail("{} is a group, not a data set", place(path));
  const Hdf5Handle type(H5Dget_type(dataset));
  const Hdf5Handle space(H5Dget_space(dataset));
  std::array<hsize_t, H5S_MAX_RANK> sizes{};
  const auto dimensions = static_cast<int>(
      hdf5_check(H5Sget_simple_extent_dims(space, sizes.data(), nullptr), "read", place(path)));
  double cols = 1;
  for (int at = 1; at < dimensions; ++at) cols *= static_cast<double>(sizes.at(at));
  const double values = std::max(cols, 1.0) * std::max(static_cast<double>(sizes[0]), 1.0);
  if (values > kMostValues) fail("{} promises {:.3g} values, which no file holds", place(path), values);
  const auto value_bytes = static_cast<Index>(H5Tget_size(type));
  return {kind_of(type), value_bytes, dimensions, static_cast<Index>(sizes[0]), static_cast<Index>(cols)};
}

void Hdf5Reader::check_storage(const std::string& path) const {
  const Hdf5Array shape = array(path);
  const Hdf5Handle dataset = open(path);
  const Hdf5Handle creation(H5Dget_create_plist(dataset));
  check_filters(creation, place(path));
  if (H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) > 0) return;
  const double promised =
      static_cast<double>(shape.rows * shape.cols) * static_cast<double>(shape.value_bytes);
  const auto stored = std::min<std::uintmax_t>(H5Dget_storage_size(dataset),
                                               std::filesystem::file_size(file_holding(dataset)));
  const double ratio = H5Pget_layout(creation) == H5D_CHUNKED ? kBestCompression : 1;
  if (promised > ratio * static_cast<double>(stored)) {
    fail("{} promises {} x {} values, but the file holds {} bytes for them", place(path), shape.rows,
         shape.cols, stored);
  }
}

void Hdf5Reader::read_rows(const std::string& path, Range rows, std::int64_t type, void* values) const {
  const Hdf5Array shape = array(path);
  if (rows.end > shape.rows) fail("{} has only {} rows", place(path), shape.rows);
  if (rows.size() == 0 || shape.cols == 0) return;
  const Hdf5Handle dataset = open(path);
  if (read_plain_rows(dataset, rows, shape.cols, type, values)) return;
  if (read_packed_rows(dataset, rows, type, values, place(path))) return;
  const Slab slab(dataset, rows);
  hdf5_check(H5Dread(dataset, type, slab.in_memory, slab.in_file, H5P_DEFAULT, values), "read", place(path));
}

template <class T>
void Hdf5Reader::read_into(const std::string& path, Range rows, T* values) const {
  if (!array(path).is_numeric()) fail("{} does not hold numbers", place(path));
  read_rows(path, rows, native_type<T>(), values);
}

template <class T>
Matrix<T> Hdf5Reader::read(const std::string& path, Range rows) const {
  check_storage(path);
  Matrix<T> values(rows.size(), array(path).cols);
  read_into(path, rows, values.data());
  return values;
}

#define FLATLAND_INSTANTIATE_READ(T)                                                           \
  template void Hdf5Reader::read_into(const std::string&, Range, std::add_pointer_t<T>) const; \
  template Matrix<T> Hdf5Reader::read(const std::string&, Range) const;
FLATLAND_FOR_HDF5_TYPES(FLATLAND_INSTANTIATE_READ)

std::vector<std::string> Hdf5Reader::read_text(const std::string& path, Range rows) const {
  const Hdf5Array shape = array(path);
  if (shape.kind != Hdf5Array::kText || shape.cols != 1) fail("{} is not a list of texts", place(path));
  check_storage(path);
  const Hdf5Handle type(H5Dget_type(open(path)));
  std::vector<std::string> texts(rows.size());
  if (H5Tis_variable_str(type) > 0) {
    std::vector<char*> pointers(rows.size());
    read_rows(path, rows, type, static_cast<void*>(pointers.data()));
    for (Index row = 0; row < rows.size(); ++row) {
      if (pointers[row] != nullptr) texts[row] = as_utf8(pointers[row]);
      H5free_memory(pointers[row]);
    }
    return texts;
  }
  Matrix<char> characters(rows.size(), shape.value_bytes);
  read_rows(path, rows, type, characters.data());
  for (Index row = 0; row < rows.size(); ++row) {
    const char* text = characters.row(row).data();
    texts[row] = as_utf8({text, strnlen(text, shape.value_bytes)});
  }
  return texts;
}

void Hdf5Reader::try_first_values(const std::string& path) const {
  constexpr Index kSmallDataset = Index{1} << 14;
  constexpr double kLargestChunk = 1 << 19;
  const Hdf5Array shape = array(path);
  const Hdf5Handle dataset = open(path);
  if (shape.rows * shape.cols <= kSmallDataset) {
    read<double>(path);
  } else if (ChunkShape(dataset).values <= kLargestChunk) {
    const std::array<hsize_t, H5S_MAX_RANK> corner{};
    const Hdf5Handle in_file(H5Dget_space(dataset));
    H5Sselect_elements(in_file, H5S_SELECT_SET, 1, corner.data());
    double value = 0;
    H5Dread(dataset, H5T_NATIVE_DOUBLE, Hdf5Handle(H5Screate(H5S_SCALAR)), in_file, H5P_DEFAULT, &value);
  }
}

DenseSource Hdf5Reader::dense_source(const std::string& path) const {
  const Hdf5Array shape = array(path);
  if (!shape.is_numeric()) fail("{} does not hold numbers", place(path));
  check_shape(place(path), static_cast<double>(shape.rows), static_cast<double>(shape.cols));
  check_storage(path);
  const Hdf5Handle dataset = open(path);
  const NumberType type = number_type(Hdf5Handle(H5Dget_type(dataset)), shape);
  const auto read_raw = [this, path, type](Range rows, std::byte* into) {
    const Hdf5Handle stored(H5Dget_type(open(path)));
    read_rows(path, rows, is_half(stored) ? stored : memory_type(type), into);
  };
  return {place(path), type, shape.rows, shape.cols, ChunkShape(dataset).rows, read_raw};
}

}  // namespace flatland::io
