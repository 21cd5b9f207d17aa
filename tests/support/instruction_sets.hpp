#pragma once

#include <functional>

namespace flatland::testing {

/// Runs `test` with the kernels on each instruction set that the machine has.
void on_each_instruction_set(const std::function<void()>& test);

}  // namespace flatland::testing
