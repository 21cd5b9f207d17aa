#pragma once

// The HDF5 library trusts a file's structure, and may crash or loop for ever where that is damaged. So a
// child process goes through each file first.
namespace flatland::app {

/// The child, for as long as this lives. Every reader refuses a file that it does not survive. Make it before
/// MPI starts: a later fork is not safe on every network.
class Hdf5Scout {
 public:
  Hdf5Scout();
  Hdf5Scout(const Hdf5Scout&) = delete;
  Hdf5Scout& operator=(const Hdf5Scout&) = delete;
  ~Hdf5Scout();
};

}  // namespace flatland::app
