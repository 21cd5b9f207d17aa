#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "flatland/score.hpp"
#include "report/page.hpp"

namespace flatland::app {

struct SweepRun {
  /// As the method used it, which for few rows may be less than was asked.
  double value = 0;
  std::uint64_t seed = 0;
  double seconds = 0;
  Scores scores;
};

struct SweptInput {
  std::string name;
  Index rows = 0;
  /// The clumping of as many uniform points, where one number says it.
  std::optional<double> uniform_clumping = {};
  std::vector<SweepRun> runs = {};
};

struct SweepResults {
  /// A row for each run.
  report::Table runs_table() const;
  /// Two tables, the runs and the fits, with a chart for each measure and remarks on the fits.
  report::Page page() const;

  std::string method;
  std::string parameter;
  std::vector<SweptInput> inputs = {};
};

}  // namespace flatland::app
