#pragma once

#include <functional>
#include <string>

#include "io/location.hpp"

namespace flatland::io {

/// Makes the HDF5 library decode the structure below a location as a reader would: groups, attributes, types,
/// the index of chunks, all texts, and a few numbers of each data set. It is for a process that may crash or
/// be stopped, and needs no MPI. Calls `turn_to(path)` before each small step. Throws if a list of links or
/// attributes is damaged, and passes over other errors and other kinds of file.
void tour_hdf5(const Location& location, const std::function<void(const std::string&)>& turn_to);

}  // namespace flatland::io
