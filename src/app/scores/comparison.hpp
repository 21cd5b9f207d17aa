#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "flatland/score.hpp"
#include "report/table.hpp"

namespace flatland::app {

/// What a stretch of work cost: the slowest rank's time, and the sum of the ranks' peaks.
struct WorkCost {
  double seconds = 0;
  double peak_mib = 0;
};

struct Trial {
  std::uint64_t seed = 0;
  WorkCost cost;
  Scores scores;
};

/// Methods on one input, each with a trial for each seed.
struct Comparison {
  struct Method {
    std::string name;
    std::vector<Trial> trials = {};
  };

  /// A row for each method, with means over its trials, and one for the search. Further columns
  /// hold the deviation over seeds (`_sd`) and the standard error of a sampled measure (`_se`), where they
  /// apply.
  report::Table summary() const;
  /// A row for each trial.
  report::Table trials() const;

  std::vector<Method> methods;
  WorkCost search;
};

/// Columns as rows, which suits a terminal where the columns are many.
report::Table transposed(const report::Table& table);

/// A line for below a trial's map.
std::string caption_of(const Trial& trial);

}  // namespace flatland::app
