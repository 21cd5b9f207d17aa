#pragma once

#include <string_view>

#include "comm/comm.hpp"

// The HDF5 library trusts a file's structure, and may crash or loop for ever where that is damaged. So a
// child process goes through each file first.
namespace flatland::app {

/// The child, for as long as this lives. Make it before MPI starts: a later fork is not safe on every
/// network.
class Hdf5Scout {
 public:
  Hdf5Scout();
  Hdf5Scout(const Hdf5Scout&) = delete;
  Hdf5Scout& operator=(const Hdf5Scout&) = delete;
  ~Hdf5Scout();
};

/// Collective. Refuses an HDF5 file, named as `file` or `file:/path`, that the child does not survive. Any
/// other name passes.
void vet_hdf5(const Comm& comm, std::string_view name);

}  // namespace flatland::app
