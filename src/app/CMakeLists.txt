find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
get_property(rooms GLOBAL PROPERTY FLATLAND_ROOMS)
list(TRANSFORM rooms PREPEND flatland_)

add_executable(flatland ${sources})
target_link_libraries(flatland PRIVATE ${rooms} CLI11::CLI11 tomlplusplus::tomlplusplus Threads::Threads)
target_compile_definitions(flatland PRIVATE FLATLAND_VERSION="${PROJECT_VERSION}")
set_target_properties(flatland PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The program spends its time in the library, and compiles faster so. But its copies of inline functions
# serve the library too, and at -O1 freeing a Buffer would loop over all its values.
target_compile_options(flatland PRIVATE $<$<CONFIG:Release>:-O2>)
# A node or a Debian system may have an older C++ library than the compiler that built the program.
target_link_options(flatland PRIVATE -static-libstdc++)
