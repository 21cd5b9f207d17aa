cmake_minimum_required(VERSION 4.4)
project(flatland VERSION 0.1.0 LANGUAGES C CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "flatland needs GCC 16, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(FLATLAND_TESTS "Build the tests" ON)
option(FLATLAND_WERROR "Treat warnings as errors" OFF)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Eigen3 REQUIRED NO_MODULE)

include(cmake/rooms.cmake)

# A room may use only those before it.
foreach(room core comm kernels io neighbors graph layout methods quality report app)
  add_subdirectory(src/${room})
endforeach()

include(cmake/install.cmake)
add_subdirectory(bench)

if(FLATLAND_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
