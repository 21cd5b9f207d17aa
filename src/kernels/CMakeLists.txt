pkg_check_modules(highway REQUIRED IMPORTED_TARGET GLOBAL libhwy)

flatland_room(kernels PUBLIC flatland_core PRIVATE PkgConfig::highway)
# Kernels keep vectors in arrays, which SVE cannot, and need at least four lanes, which the scalar target lacks.
target_compile_definitions(flatland_kernels PRIVATE HWY_BROKEN_EMU128=0
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
# Highway includes each source once for each instruction set.
set_target_properties(flatland_kernels PROPERTIES UNITY_BUILD OFF)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  # Highway turns this on for its own code only, and GCC then cannot construct a std::array of its vectors.
  target_compile_options(flatland_kernels PRIVATE -march=armv8-a+crypto)
endif()
