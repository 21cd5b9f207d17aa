# How every room is compiled.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# There are no modules, and a source that is scanned for them is left out of unity builds.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)

add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${FLATLAND_WERROR}>:-Werror>)
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC takes the sources that a unity source includes for headers.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
endif()
# A fused multiply-add must be written out, or a row's bits would depend on where the compiler cut a loop.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math)

# flatland_room(name <arguments of target_link_libraries>) makes flatland_<name> of the folder's sources.
function(flatland_room name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(flatland_${name} STATIC ${sources})
  target_link_libraries(flatland_${name} ${ARGN})
  set_property(GLOBAL APPEND PROPERTY FLATLAND_ROOMS ${name})
endfunction()
