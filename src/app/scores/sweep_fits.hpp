#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/scores/sweep_results.hpp"
#include "quality/studies/curve_fit.hpp"

namespace flatland::app {

/// One measure of one input, against the parameter.
struct SweepCurve {
  SweepCurve(const SweptInput& swept, const std::string& measure_name);

  const SweptInput* input;
  std::string measure;
  std::vector<report::ChartPoint> points;
  /// The stretch of the parameter that was fitted.
  double from = 0;
  double to = 0;
  std::optional<quality::CurveFit> exponential;
  std::optional<quality::CurveFit> power_law;
};

report::Table fits_table(const std::vector<SweepCurve>& curves);

/// On the last measure, which is clumping if it was taken: each fit, and how it moves with the number of
/// rows.
std::vector<std::string> remarks_on_fits(const std::vector<SweepCurve>& curves);

}  // namespace flatland::app
