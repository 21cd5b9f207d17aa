#include "support/instruction_sets.hpp"

#include "kernels/targets.hpp"
#include "support/catch.hpp"

namespace flatland::testing {

void on_each_instruction_set(const std::function<void()>& test) {
  for (const std::int64_t set : kernels::instruction_sets()) {
    INFO(kernels::instruction_set_name(set));
    kernels::use_instruction_set(set);
    test();
  }
  kernels::use_instruction_set(0);
}

}  // namespace flatland::testing
