find_package(Catch2 REQUIRED)

add_library(test_support STATIC support/main.cpp support/ranks.cpp support/data.cpp support/instruction_sets.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC flatland_kernels flatland_comm Catch2::Catch2)
target_compile_definitions(test_support PUBLIC FLATLAND_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the library, and compile much faster so.
target_compile_options(test_support PUBLIC -O1)

# More ranks than cores must yield to each other, and containers run as root.
set(test_environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1
  OMPI_MCA_ess_singleton_isolated=1 OMP_WAIT_POLICY=passive)

# A room's tests run alone; those tagged [ranks] run on four ranks, and hidden ones only by hand.
get_property(rooms GLOBAL PROPERTY FLATLAND_ROOMS)
foreach(room ${rooms})
  file(GLOB sources CONFIGURE_DEPENDS ${room}/*.cpp)
  if(sources)
    add_executable(test_${room} ${sources})
    target_link_libraries(test_${room} PRIVATE flatland_${room} test_support)
    add_test(NAME ${room} COMMAND test_${room} "~[ranks]~[.]")
    add_test(NAME ${room}_ranks
      COMMAND ${MPIEXEC_EXECUTABLE} -n 4 --oversubscribe --bind-to none $<TARGET_FILE:test_${room}> "[ranks]")
    set_tests_properties(${room} ${room}_ranks PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 600)
  endif()
endforeach()

add_subdirectory(package)
add_subdirectory(program)
