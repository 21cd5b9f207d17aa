#include "layout/objective.hpp"

#include <algorithm>
#include <cmath>

namespace flatland {

std::function<kernels::Step(int)> falling_adam(double rate, int epochs, float least_force) {
  return [=](int epoch) {
    constexpr float kMomentum = 0.5F;
    constexpr float kMemory = 0.9F;
    const double unbiased =
        std::sqrt(1 - std::pow(kMemory, epoch + 1)) / (1 - std::pow(kMomentum, epoch + 1));
    const double left = 1 - static_cast<double>(epoch) / epochs;
    return kernels::Step{kernels::Step::kAdam,
                         static_cast<float>(rate * std::min(1.0, 2 * left * left) * unbiased), kMomentum,
                         kMemory, least_force};
  };
}

}  // namespace flatland
