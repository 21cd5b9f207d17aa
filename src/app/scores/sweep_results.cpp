#include "app/scores/sweep_results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/scores/sweep_fits.hpp"
#include "quality/sampling.hpp"

namespace flatland::app {
namespace {

/// Those that any input allowed.
std::vector<MeasureInfo> measures_taken(const std::vector<SweptInput>& inputs) {
  std::vector<MeasureInfo> infos = measure_infos();
  std::erase_if(infos, [&](const MeasureInfo& info) {
    return std::ranges::none_of(inputs, [&](const SweptInput& input) {
      return std::ranges::contains(input.runs.front().scores.measures, info.name, &Score::name);
    });
  });
  return infos;
}

std::optional<double> error_in(const SweepRun& run, std::string_view measure) {
  const auto found = std::ranges::find(run.scores.measures, measure, &Score::name);
  return found == run.scores.measures.end() ? std::nullopt : found->standard_error;
}

report::Cell cell_of(std::optional<double> value) {
  return value ? report::Cell(*value) : report::Cell();
}

std::vector<report::ChartPoint> trace(const SweepCurve& curve, const quality::CurveFit& fit) {
  constexpr int kSteps = 100;
  std::vector<report::ChartPoint> points;
  for (int step = 0; step <= kSteps; ++step) {
    // Denser at the low end, which a log axis stretches.
    const double x = curve.from + (curve.to - curve.from) * std::pow(static_cast<double>(step) / kSteps, 3);
    points.push_back({x, fit(x)});
  }
  return points;
}

report::Chart chart_of(std::span<const SweepCurve> curves, const std::string& parameter) {
  const std::string& measure = curves.front().measure;
  report::Chart chart{measure, {parameter}, {measure}};
  std::vector<double> values;
  std::vector<double> uniform;
  for (int color = 0; color < std::ssize(curves); ++color) {
    const SweepCurve& curve = curves[color];
    chart.series.push_back({curve.input->name, curve.points, report::Stroke::kPoints, color});
    if (curve.exponential && curve.exponential->complaint().empty())
      chart.series.push_back({"", trace(curve, *curve.exponential), report::Stroke::kLine, color});
    if (curve.power_law && curve.power_law->complaint().empty())
      chart.series.push_back({"", trace(curve, *curve.power_law), report::Stroke::kDashedLine, color});
    for (const SweepRun& run : curve.input->runs) values.push_back(run.value);
    if (curve.input->uniform_clumping) uniform.push_back(*curve.input->uniform_clumping);
  }
  const auto [least, most] = std::ranges::minmax(values);
  chart.x.log = least > 0 && most >= 10 * least;
  if (measure == "clumping" && !uniform.empty()) {
    chart.y.references.push_back({quality::mean_of(uniform), "uniform points"});
  }
  return chart;
}

}  // namespace

report::Table SweepResults::runs_table() const {
  report::Table table{{{"input"}, {"rows", 0}, {"method"}, {parameter}, {"seed"}, {"seconds", 2}}};
  table.title = "Each run";
  const std::vector<MeasureInfo> infos = measures_taken(inputs);
  for (const MeasureInfo& info : infos) {
    table.columns.push_back({std::string(info.name), 3, report::Best::kNone, std::string(info.meaning)});
  }
  std::vector<MeasureInfo> sampled = infos;
  std::erase_if(sampled, [&](const MeasureInfo& info) {
    return std::ranges::none_of(
        inputs, [&](const auto& input) { return error_in(input.runs.front(), info.name).has_value(); });
  });
  for (const MeasureInfo& info : sampled) table.columns.push_back({fmt::format("{}_se", info.name), 4});

  for (const SweptInput& input : inputs) {
    for (const SweepRun& run : input.runs) {
      std::vector<report::Cell>& row = table.rows.emplace_back();
      row = {input.name, static_cast<double>(input.rows), method,
             run.value,  std::to_string(run.seed),        run.seconds};
      for (const MeasureInfo& info : infos) row.push_back(cell_of(run.scores.value(info.name)));
      for (const MeasureInfo& info : sampled) row.push_back(cell_of(error_in(run, info.name)));
    }
  }
  return table;
}

report::Page SweepResults::page() const {
  report::Page page;
  page.figure.title = fmt::format("{} by {}", method, parameter);
  page.figure.footnote = "Solid: a exp(-b x) + c. Dashed: a x^-b + c. A curve that fits badly is left out.";
  std::vector<SweepCurve> curves;
  for (const MeasureInfo& info : measures_taken(inputs)) {
    for (const SweptInput& input : inputs) curves.emplace_back(input, std::string(info.name));
    page.figure.charts.push_back(chart_of(std::span(curves).last(inputs.size()), parameter));
  }
  page.tables = {runs_table(), fits_table(curves)};
  page.sections.push_back({"Fits", remarks_on_fits(curves)});
  return page;
}

}  // namespace flatland::app
