# The kernels and their tests alone, without MPI, for scripts/test-arm to cross-compile.
cmake_minimum_required(VERSION 4.4)
project(flatland_kernels LANGUAGES CXX)
cmake_path(SET PROJECT_SOURCE_DIR NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)

include(${PROJECT_SOURCE_DIR}/cmake/rooms.cmake)
find_package(Catch2 REQUIRED)
add_subdirectory(../../src/core core)
add_subdirectory(../../src/kernels kernels)

file(GLOB sources CONFIGURE_DEPENDS ../kernels/*.cpp)
add_executable(test_kernels main.cpp ../support/data.cpp ../support/instruction_sets.cpp ${sources})
target_include_directories(test_kernels PRIVATE ..)
target_link_libraries(test_kernels PRIVATE flatland_kernels Catch2::Catch2)
target_compile_definitions(test_kernels PRIVATE FLATLAND_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(test_kernels PRIVATE -O1)
