#include "app/scores/sweep_fits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "quality/sampling.hpp"

namespace flatland::app {
namespace {

using quality::CurveFit;

struct FitForm {
  std::string_view name;
  std::string_view formula;
  std::optional<CurveFit> SweepCurve::* fit;
};

constexpr std::array<FitForm, 2> kFitForms{{{"exponential", "a*exp(-b*x)+c", &SweepCurve::exponential},
                                            {"power_law", "a*x^(-b)+c", &SweepCurve::power_law}}};

std::string verdict_on(const std::optional<CurveFit>& fit) {
  if (!fit) return "no fit: it takes four values of the parameter, and a measure that varies";
  return fit->complaint().empty() ? "fits" : fmt::format("fits badly: {}", fit->complaint());
}

/// Where the mean over seeds is highest.
double peak_of(const std::vector<report::ChartPoint>& points) {
  std::map<double, std::vector<double>> by_value;
  for (const report::ChartPoint& point : points) by_value[point.x].push_back(point.y);
  return std::ranges::max_element(by_value, {},
                                  [](const auto& entry) { return quality::mean_of(entry.second); })
      ->first;
}

/// The exponent of n in each parameter, between the smallest input and the largest.
std::string trend_between(const SweepCurve& small, const SweepCurve& large, const FitForm& form) {
  const double growth =
      std::log(static_cast<double>(large.input->rows) / static_cast<double>(small.input->rows));
  std::string text = fmt::format("{}, {}: from n = {} to {}", small.measure, form.formula, small.input->rows,
                                 large.input->rows);
  for (std::size_t at = 0; at < 3; ++at) {
    const double first = (small.*form.fit).value().parameters[at];
    const double last = (large.*form.fit).value().parameters[at];
    text += fmt::format(", {} goes from {:.3g} to {:.3g}", "abc"[at], first, last);
    if (first * last > 0) text += fmt::format(" (as n^{:.2f})", std::log(last / first) / growth);
  }
  return text + ".";
}

}  // namespace

SweepCurve::SweepCurve(const SweptInput& swept, const std::string& measure_name)
    : input(&swept), measure(measure_name) {
  for (const SweepRun& run : swept.runs) {
    const std::optional<double> score = run.scores.value(measure);
    if (score && std::isfinite(*score)) points.push_back({run.value, *score});
  }
  if (points.empty()) return;
  to = std::ranges::max(points, {}, &report::ChartPoint::x).x;
  const double least = std::ranges::min(points, {}, &report::ChartPoint::x).x;
  const auto fit_from = [&](double start) {
    from = start;
    std::vector<double> x;
    std::vector<double> y;
    for (const report::ChartPoint& point : points) {
      if (point.x < start) continue;
      x.push_back(point.x);
      y.push_back(point.y);
    }
    exponential = quality::fit_curve(quality::Curve::kExponential, x, y);
    power_law = quality::fit_curve(quality::Curve::kPowerLaw, x, y);
  };
  // Clumping rises until a clump holds about c points. What is fitted is its decay from there, if there is
  // one.
  if (measure == "clumping") fit_from(peak_of(points));
  if (!exponential) fit_from(least);
}

report::Table fits_table(const std::vector<SweepCurve>& curves) {
  report::Table table{
      {{"input"}, {"rows", 0}, {"measure"}, {"form"}, {"verdict"}, {"from"}, {"to"}, {"r_squared", 4}}};
  table.title = "Fits of a*exp(-b*x)+c and a*x^(-b)+c";
  for (const std::string name : {"a", "b", "c"}) {
    table.columns.push_back({name, 4});
    table.columns.push_back({name + "_se", 4});
  }
  for (const SweepCurve& curve : curves) {
    for (const FitForm& form : kFitForms) {
      const std::optional<CurveFit>& fit = curve.*form.fit;
      std::vector<report::Cell>& row = table.rows.emplace_back();
      row = {curve.input->name, static_cast<double>(curve.input->rows), curve.measure, std::string(form.name),
             verdict_on(fit)};
      if (!fit) continue;
      row.insert(row.end(), {curve.from, curve.to, fit->r_squared});
      for (std::size_t at = 0; at < 3; ++at)
        row.insert(row.end(), {fit->parameters[at], fit->standard_errors[at]});
    }
  }
  return table;
}

std::vector<std::string> remarks_on_fits(const std::vector<SweepCurve>& curves) {
  std::vector<std::string> remarks;
  for (const FitForm& form : kFitForms) {
    std::map<Index, const SweepCurve*> by_rows;
    for (const SweepCurve& curve : curves) {
      if (curve.measure != curves.back().measure) continue;
      const std::optional<CurveFit>& fit = curve.*form.fit;
      std::string remark =
          fmt::format("{} of {}, {}: {}", curve.measure, curve.input->name, form.formula, verdict_on(fit));
      if (fit) {
        const auto [a, b, c] = fit->parameters;
        remark += fmt::format(" (a = {:.3g}, b = {:.3g}, c = {:.3g}, R^2 = {:.3f})", a, b, c, fit->r_squared);
        if (fit->complaint().empty()) by_rows[curve.input->rows] = &curve;
      }
      remarks.push_back(remark + ".");
    }
    if (by_rows.size() > 1)
      remarks.push_back(trend_between(*by_rows.begin()->second, *by_rows.rbegin()->second, form));
  }
  return remarks;
}

}  // namespace flatland::app
