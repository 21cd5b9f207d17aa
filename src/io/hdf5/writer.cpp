#include <algorithm>
#include <array>

#include "core/fail.hpp"
#include "io/hdf5/library.hpp"
#include "io/pending_file.hpp"

namespace flatland::io {
namespace {

/// MPI-IO counts bytes in an int.
constexpr Index kLargestWrite = Index{1} << 29;
/// Enough for the groups and attributes of any file.
constexpr Index kMetadataRoom = Index{1} << 17;

Hdf5Handle space_of(const std::vector<hsize_t>& shape) {
  if (shape.empty()) return Hdf5Handle(H5Screate(H5S_SCALAR));
  return Hdf5Handle(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
}

Hdf5Handle making_groups() {
  Hdf5Handle links(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(links, 1);
  return links;
}

}  // namespace

struct Hdf5Writer::State {
  void check(std::int64_t status) const { hdf5_check(status, "write", name); }
  Hdf5Handle owned(hid_t id) const { return Hdf5Handle(hdf5_check(id, "write", name)); }

  void open(bool exists, bool parallel) {
    const Hdf5Handle access(H5Pcreate(H5P_FILE_ACCESS));
    H5Pset_file_locking(access, false, true);
    if (parallel) check(H5Pset_fapl_mpio(access, comm.handle(), MPI_INFO_NULL));
    file = owned(exists ? H5Fopen(temporary.c_str(), H5F_ACC_RDWR, access)
                        : H5Fcreate(temporary.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
  }

  /// HDF5 cannot recover from a failed write, and MPI-IO may not even report it, so a full disk is found
  /// here.
  void reserve(Index bytes) {
    reserved += bytes;
    comm.together([&] {
      if (pending) pending->reserve(reserved);
    });
  }

  Hdf5Handle create(const std::string& path, hid_t type, const std::vector<hsize_t>& shape) const {
    if (H5Lexists(file, path.c_str(), H5P_DEFAULT) > 0) check(H5Ldelete(file, path.c_str(), H5P_DEFAULT));
    const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE));
    H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
    H5Pset_obj_track_times(creation, false);
    return owned(
        H5Dcreate2(file, path.c_str(), type, space_of(shape), making_groups(), creation, H5P_DEFAULT));
  }

  /// Without `cols`, the data set has one dimension.
  void write(const std::string& path, hid_t type, const void* values, Index rows, std::optional<Index> cols) {
    const Partition parts = comm.partition(rows);
    std::vector<hsize_t> shape{static_cast<hsize_t>(parts.rows())};
    if (cols) shape.push_back(comm.max(*cols));
    const auto row_bytes = static_cast<Index>(H5Tget_size(type) * (cols ? shape[1] : 1));
    reserve(parts.rows() * row_bytes + kMetadataRoom / 16);
    Hdf5Handle dataset;
    comm.together([&] { dataset = create(path, type, shape); });
    if (row_bytes == 0) return;
    const Range own = parts[comm.rank()];
    const Index step = divide_up(kLargestWrite, row_bytes);
    comm.together([&] {
      for (Index first = own.begin; first < own.end; first += step) {
        const Slab slab(dataset, {first, std::min(own.end, first + step)});
        const char* source = static_cast<const char*>(values) + (first - own.begin) * row_bytes;
        check(H5Dwrite(dataset, type, slab.in_memory, slab.in_file, H5P_DEFAULT, source));
      }
    });
  }

  void put_attribute(const std::string& path, const std::string& key, hid_t type,
                     const std::vector<hsize_t>& shape, const void* values) const {
    const Hdf5Handle object =
        owned(H5Lexists(file, path.c_str(), H5P_DEFAULT) > 0
                  ? H5Oopen(file, path.c_str(), H5P_DEFAULT)
                  : H5Gcreate2(file, path.c_str(), making_groups(), H5P_DEFAULT, H5P_DEFAULT));
    if (H5Aexists(object, key.c_str()) > 0) check(H5Adelete(object, key.c_str()));
    const Hdf5Handle attribute =
        owned(H5Acreate2(object, key.c_str(), type, space_of(shape), H5P_DEFAULT, H5P_DEFAULT));
    if (values != nullptr) check(H5Awrite(attribute, type, values));
  }

  void put_attribute(const std::string& path, const std::string& key, const Attribute& value) const {
    if (const auto* whole = std::get_if<std::int64_t>(&value))
      put_attribute(path, key, H5T_NATIVE_INT64, {}, whole);
    if (const auto* real = std::get_if<double>(&value)) put_attribute(path, key, H5T_NATIVE_DOUBLE, {}, real);
    if (const auto* text = std::get_if<std::string>(&value)) {
      const char* characters = text->c_str();
      put_attribute(path, key, text_type(H5T_VARIABLE), {}, static_cast<const void*>(&characters));
    }
  }

  Comm comm;
  std::string name;
  /// On rank 0.
  std::unique_ptr<PendingFile> pending = {};
  std::string temporary = {};
  Index reserved = 0;
  Hdf5Handle file = {};
  /// Strings of variable length cannot pass through MPI-IO, so rank 0 adds all attributes once it is closed.
  std::vector<std::function<void(const State&)>> attributes = {};
};

Hdf5Writer::Hdf5Writer(const Comm& comm, const std::filesystem::path& file,
                       const std::filesystem::path& original)
    : state_(new State{comm, file.string()}) {
  prepare_hdf5();
  State& state = *state_;
  comm.together([&] {
    if (!comm.is_root()) return;
    state.pending = std::make_unique<PendingFile>(file);
    state.temporary = state.pending->path().string();
    if (!original.empty()) state.pending->copy_from(original);
    state.reserved = static_cast<Index>(std::filesystem::file_size(state.temporary));
    // Creating the file writes to it before reserve() can.
    if (original.empty()) state.pending->reserve(kMetadataRoom);
  });
  comm.broadcast(state.temporary);
  comm.together([&] { state.open(!original.empty(), comm.size() > 1); });
  state.reserve(kMetadataRoom);
}

Hdf5Writer::~Hdf5Writer() {
  // Closing is collective, and would hang a rank that failed alone. MPI_Finalize closes the file instead.
  if (state_->comm.size() > 1) state_->file.release();
}

template <class T>
void Hdf5Writer::write(const std::string& path, MatrixView<const T> rows) {
  state_->write(path, native_type<T>(), rows.data(), rows.rows(), rows.cols());
}

template <class T>
void Hdf5Writer::write(const std::string& path, std::span<const T> values) {
  state_->write(path, native_type<T>(), values.data(), std::ssize(values), std::nullopt);
}

#define FLATLAND_INSTANTIATE_WRITE(T)                                       \
  template void Hdf5Writer::write(const std::string&, MatrixView<const T>); \
  template void Hdf5Writer::write(const std::string&, std::span<const T>);
FLATLAND_FOR_HDF5_TYPES(FLATLAND_INSTANTIATE_WRITE)

void Hdf5Writer::write_text(const std::string& path, std::span<const std::string> values) {
  Index longest = 1;
  for (const std::string& text : values) longest = std::max<Index>(longest, std::ssize(text));
  Matrix<char> padded(std::ssize(values), state_->comm.max(longest), '\0');
  for (Index row = 0; row < padded.rows(); ++row) std::ranges::copy(values[row], padded.row(row).begin());
  state_->write(path, text_type(padded.cols()), padded.data(), padded.rows(), std::nullopt);
}

void Hdf5Writer::set_attributes(const std::string& path, const Attributes& attributes) {
  state_->attributes.emplace_back([=](const State& state) {
    for (const auto& attribute : attributes) state.put_attribute(path, attribute.first, attribute.second);
  });
}

void Hdf5Writer::set_attribute(const std::string& path, const std::string& name,
                               const std::vector<Index>& values) {
  state_->attributes.emplace_back([=](const State& state) {
    state.put_attribute(path, name, H5T_NATIVE_INT64, {values.size()}, values.data());
  });
}

void Hdf5Writer::set_attribute(const std::string& path, const std::string& name,
                               const std::vector<std::string>& values) {
  state_->attributes.emplace_back([=](const State& state) {
    std::vector<const char*> texts(values.size());
    std::ranges::transform(values, texts.begin(), [](const std::string& text) { return text.c_str(); });
    state.put_attribute(path, name, text_type(H5T_VARIABLE), {texts.size()},
                        static_cast<const void*>(texts.data()));
  });
}

void Hdf5Writer::commit() {
  State& state = *state_;
  set_attributes("/", {{"format_version", kFormatVersion}, {"creator", std::string(kCreator)}});
  const bool parallel = state.comm.size() > 1;
  if (parallel) state.comm.together([&] { state.check(H5Fclose(state.file.release())); });
  state.comm.together([&] {
    if (!state.pending) return;
    if (parallel) {
      state.pending->reserve(state.reserved);
      state.open(true, false);
    }
    for (const auto& put : state.attributes) put(state);
    state.check(H5Fflush(state.file, H5F_SCOPE_LOCAL));
    hsize_t size = 0;
    state.check(H5Fget_filesize(state.file, &size));
    state.check(H5Fclose(state.file.release()));
    // Gives back what was reserved and not used.
    if (size < std::filesystem::file_size(state.temporary))
      std::filesystem::resize_file(state.temporary, size);
    state.pending->commit();
  });
}

}  // namespace flatland::io
