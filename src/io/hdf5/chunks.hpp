#pragma once

#include "io/hdf5/library.hpp"

namespace flatland::io {

/// Reads rows of numbers that lie in gzip or LZF chunks, as `type`. HDF5 would expand them on one thread, and
/// read past the end of a chunk that comes out too short. Returns false, for HDF5 to read them, if the data
/// set has other filters or a chunk was never written.
bool read_packed_rows(hid_t dataset, Range rows, hid_t type, void* values, const std::string& place);

}  // namespace flatland::io
