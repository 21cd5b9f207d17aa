#pragma once

#include <span>

#include "flatland/score.hpp"
#include "quality/subject.hpp"

namespace flatland::quality {

struct Measure : MeasureInfo {
  /// Collective. Where labels are needed, there are at least two classes and fewer classes than rows.
  Score (*take)(Subject& subject);
};

std::span<const Measure> measures();

}  // namespace flatland::quality
