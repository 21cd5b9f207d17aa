#define CATCH_CONFIG_RUNNER
#include <cstdio>

#include "kernels/targets.hpp"
#include "support/catch.hpp"

int main(int argc, char** argv) {
  for (const std::int64_t set : flatland::kernels::instruction_sets()) {
    std::printf("Testing on %s\n", flatland::kernels::instruction_set_name(set).c_str());
  }
  return Catch::Session().run(argc, argv);
}
