set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 REQUIRED GLOBAL COMPONENTS C)
if(NOT HDF5_IS_PARALLEL AND NOT HDF5_PROVIDES_PARALLEL)
  message(FATAL_ERROR "flatland needs HDF5 built with MPI, such as Debian's libhdf5-openmpi-dev")
endif()
find_package(ZLIB REQUIRED)
find_package(Iconv REQUIRED)
find_package(FastFloat REQUIRED)
pkg_check_modules(lzf REQUIRED IMPORTED_TARGET GLOBAL liblzf)

flatland_room(io PUBLIC flatland_comm PRIVATE HDF5::HDF5 ZLIB::ZLIB Iconv::Iconv PkgConfig::lzf
  $<BUILD_INTERFACE:FastFloat::fast_float>)
# HDF5 2 gives this function one more argument unless it is asked for the first version.
target_compile_definitions(flatland_io PRIVATE H5Dread_chunk_vers=1)
