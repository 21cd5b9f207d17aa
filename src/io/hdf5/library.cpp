#include "io/hdf5/library.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <limits>
#include <vector>

extern "C" {
#include <lzf.h>
}

#include "core/fail.hpp"

namespace flatland::io {
namespace {

/// Returns 0 on failure. h5py keeps the size of a chunk in the filter's third parameter, but leaves it too
/// small for strings of variable length.
std::size_t expand_lzf(unsigned flags, std::size_t count, const unsigned* parameters, std::size_t bytes,
                       std::size_t* capacity, void** chunk) {
  if ((flags & H5Z_FLAG_REVERSE) == 0) return 0;
  constexpr std::size_t kBestRatio = 88;
  const std::size_t most = std::min<std::size_t>(bytes * kBestRatio, std::numeric_limits<unsigned>::max());
  const std::size_t hinted = count > 2 ? std::clamp<std::size_t>(parameters[2], 1, most) : most;
  for (const std::size_t size : {hinted, most}) {
    void* expanded = H5allocate_memory(size, false);
    if (expanded == nullptr) return 0;
    const unsigned length = lzf_decompress(*chunk, bytes, expanded, size);
    if (length > 0) {
      H5free_memory(std::exchange(*chunk, expanded));
      *capacity = size;
      return length;
    }
    H5free_memory(expanded);
  }
  return 0;
}

herr_t keep_innermost(unsigned depth, const H5E_error2_t* error, void* reason) {
  if (depth == 0) *static_cast<hid_t*>(reason) = error->min_num;
  return 0;
}

}  // namespace

void prepare_hdf5() {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const H5Z_class2_t lzf{H5Z_CLASS_T_VERS, kLzfFilter, 0, 1, "lzf", nullptr, nullptr, expand_lzf};
  H5Zregister(&lzf);
}

std::int64_t hdf5_check(std::int64_t status, std::string_view action, std::string_view place) {
  if (status >= 0) return status;
  hid_t reason = -1;
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &reason);
  std::array<char, 256> text{};
  H5Eget_msg(reason, nullptr, text.data(), text.size());
  fail("cannot {} {}: HDF5 says \"{}\"", action, place, text.data());
}

Hdf5Handle text_type(std::size_t size) {
  Hdf5Handle type(H5Tcopy(H5T_C_S1));
  H5Tset_size(type, size);
  H5Tset_cset(type, H5T_CSET_UTF8);
  if (size != H5T_VARIABLE) H5Tset_strpad(type, H5T_STR_NULLPAD);
  return type;
}

Slab::Slab(hid_t dataset, Range rows) : in_file(H5Dget_space(dataset)) {
  std::array<hsize_t, H5S_MAX_RANK> start{static_cast<hsize_t>(rows.begin)};
  std::array<hsize_t, H5S_MAX_RANK> count{};
  const int dimensions = H5Sget_simple_extent_dims(in_file, count.data(), nullptr);
  count[0] = rows.size();
  H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr);
  // With equal shapes on both sides, HDF5 copies chunks in runs and not value by value.
  in_memory = Hdf5Handle(H5Screate_simple(dimensions, count.data(), nullptr));
}

Hdf5Handle& Hdf5Handle::operator=(Hdf5Handle&& other) noexcept {
  const Hdf5Handle previous(std::exchange(id_, other.release()));
  return *this;
}

Hdf5Handle::~Hdf5Handle() {
  if (id_ >= 0) H5Idec_ref(id_);
}

}  // namespace flatland::io
