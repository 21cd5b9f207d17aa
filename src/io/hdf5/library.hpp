#pragma once

#include <hdf5.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "io/hdf5.hpp"

// What the reader and the writer share.
namespace flatland::io {

static_assert(std::is_same_v<hid_t, std::int64_t>);

inline constexpr H5Z_filter_t kLzfFilter = 32000;

/// Throws "cannot <action> <place>: <HDF5's reason>" for a negative status. Returns the status.
std::int64_t hdf5_check(std::int64_t status, std::string_view action, std::string_view place);

/// UTF-8 strings of `size` bytes, which may be H5T_VARIABLE.
Hdf5Handle text_type(std::size_t size);

/// Whole rows of a data set, and an array of their shape in memory.
struct Slab {
  Slab(hid_t dataset, Range rows);

  Hdf5Handle in_file;
  Hdf5Handle in_memory;
};

template <class T>
hid_t native_type() {
  if constexpr (std::is_same_v<T, std::uint8_t>) return H5T_NATIVE_UINT8;
  if constexpr (std::is_same_v<T, std::int32_t>) return H5T_NATIVE_INT32;
  if constexpr (std::is_same_v<T, std::uint32_t>) return H5T_NATIVE_UINT32;
  if constexpr (std::is_same_v<T, std::int64_t>) return H5T_NATIVE_INT64;
  if constexpr (std::is_same_v<T, std::uint64_t>) return H5T_NATIVE_UINT64;
  return std::is_same_v<T, float> ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
}

}  // namespace flatland::io

#define FLATLAND_FOR_HDF5_TYPES(APPLY) \
  APPLY(std::uint8_t)                  \
  APPLY(std::int32_t)                  \
  APPLY(std::uint32_t)                 \
  APPLY(std::int64_t)                  \
  APPLY(std::uint64_t)                 \
  APPLY(float)                         \
  APPLY(double)
