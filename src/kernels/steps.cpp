#include "kernels/steps.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/steps.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// The compiler vectorises these loops for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

void adam_step(const Step step, const Moving moving) {
  const float least_scale = step.least_force * step.least_force;
  for (Index at = 0; at < moving.count; ++at) {
    const float force = moving.forces[at];
    const float velocity = step.momentum * moving.velocity[at] + (1 - step.momentum) * force;
    const float scale = step.memory * moving.scale[at] + (1 - step.memory) * (force * force + least_scale);
    moving.velocity[at] = velocity;
    moving.scale[at] = scale;
    moving.coordinates[at] += step.rate * velocity / std::sqrt(scale);
  }
}

void gains_step(const Step step, const Moving moving) {
  constexpr float kGrowth = 0.2F;
  constexpr float kDamping = 0.8F;
  constexpr float kLeastGain = 0.01F;
  for (Index at = 0; at < moving.count; ++at) {
    const float force = moving.forces[at];
    const float before = moving.scale[at] + 1;
    const float gain = force * moving.velocity[at] > 0 ? before + kGrowth : before * kDamping + kLeastGain;
    const float wanted = step.momentum * moving.velocity[at] + step.rate * gain * force;
    const float velocity = std::min(std::max(wanted, -step.longest), step.longest);
    moving.velocity[at] = velocity;
    moving.scale[at] = gain - 1;
    moving.coordinates[at] += velocity;
  }
}

void take_step(const Step& step, const Moving& moving) {
  (step.rule == Step::kAdam ? adam_step : gains_step)(step, moving);
}

}  // namespace flatland::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flatland::kernels {

HWY_EXPORT(take_step);

void take_step(const Step& step, const Moving& moving) {
  HWY_DYNAMIC_DISPATCH(take_step)(step, moving);
}

}  // namespace flatland::kernels
#endif
