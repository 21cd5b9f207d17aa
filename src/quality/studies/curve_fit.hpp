#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

namespace flatland::quality {

enum class Curve {
  /// a exp(-b x) + c
  kExponential,
  /// a x^-b + c
  kPowerLaw,
};

struct CurveFit {
  Curve curve = Curve::kExponential;
  /// a, b and c.
  std::array<double, 3> parameters{};
  std::array<double, 3> standard_errors{};
  double r_squared = 0;

  double operator()(double x) const;
  /// Why the form does not suit the points; empty if it does.
  std::string_view complaint() const;
};

/// By least squares. There is no fit to fewer than four distinct x, to constant y, or of a power law to an x
/// that is not positive.
std::optional<CurveFit> fit_curve(Curve curve, std::span<const double> x, std::span<const double> y);

}  // namespace flatland::quality
