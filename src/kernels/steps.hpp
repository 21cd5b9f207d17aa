#pragma once

#include "flatland/buffer.hpp"

namespace flatland::kernels {

/// The same number of values each.
struct Moving {
  Index count;
  const float* forces;
  float* coordinates;
  float* velocity;
  float* scale;
};

struct Step {
  enum Rule {
    /// `scale` is the mean squared force.
    kAdam,
    /// Delta-bar-delta: `scale` is a gain, less 1, that grows while the force keeps its direction.
    kGains,
  };
  Rule rule = kAdam;
  float rate = 1;
  float momentum = 0;
  /// Adam: how much of `scale` is kept.
  float memory = 0;
  /// Adam: a force below this takes a step in proportion to it, and not a full one.
  float least_force = 1e-8F;
  /// Gains: the most that a coordinate moves.
  float longest = 0;
};

void take_step(const Step& step, const Moving& moving);

}  // namespace flatland::kernels
