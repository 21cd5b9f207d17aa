include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The library is what include/flatland declares: every room but those that serve files, pictures and commands.
get_property(library_rooms GLOBAL PROPERTY FLATLAND_ROOMS)
list(REMOVE_ITEM library_rooms io report)
list(TRANSFORM library_rooms PREPEND flatland_)

add_library(flatland_library INTERFACE)
add_library(flatland::flatland ALIAS flatland_library)
set_target_properties(flatland_library PROPERTIES EXPORT_NAME flatland)
target_compile_features(flatland_library INTERFACE cxx_std_23)
target_link_libraries(flatland_library INTERFACE ${library_rooms} Eigen3::Eigen MPI::MPI_CXX)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/flatland)
install(TARGETS flatland_library ${library_rooms} EXPORT flatland-targets
  ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/flatland
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/flatland TYPE INCLUDE)
install(EXPORT flatland-targets NAMESPACE flatland:: DESTINATION ${package_folder})
write_basic_package_version_file(flatland-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/flatland-config.cmake ${PROJECT_BINARY_DIR}/flatland-config-version.cmake
  DESTINATION ${package_folder})

# Libraries from conda or from a cluster's modules lie outside the loader's path.
# Otherwise CMake would pad the built program's path with an empty entry, which stands for the working folder.
set_target_properties(flatland PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS flatland)
install(DIRECTORY jobs slurm examples DESTINATION ${CMAKE_INSTALL_DATADIR}/flatland USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md CITATION.cff LICENSE TYPE DOC OPTIONAL)

# The program prints its own completion, from the one declaration of its options.
install(CODE "execute_process(COMMAND \"$<TARGET_FILE:flatland>\" completion
  OUTPUT_FILE \"${PROJECT_BINARY_DIR}/completion.bash\" COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${PROJECT_BINARY_DIR}/completion.bash RENAME flatland
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The flatland authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Draws and measures t-SNE, UMAP, LargeVis and TriMap maps across MPI ranks")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The program, its C++ library, job files and Slurm scripts.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openmpi-bin, fonts-dejavu-core")
# Only a program that links to the library needs these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "libopenmpi-dev, libboost-mpi-dev, libeigen3-dev, libfmt-dev, libhwy-dev, libxxhash-dev, pkg-config")
include(CPack)
