#include "app/scores/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/fail.hpp"
#include "quality/sampling.hpp"

namespace flatland::app {
namespace {

/// A column, and how a trial fills it.
struct Quantity {
  report::Column column;
  std::function<std::optional<double>(const Trial&)> of;
};

using Statistic = report::Cell (*)(const std::vector<double>& values);

report::Cell mean_cell(const std::vector<double>& values) {
  return quality::mean_of(values);
}

report::Cell deviation_cell(const std::vector<double>& values) {
  if (!std::isfinite(quality::mean_of(values))) return {};
  return quality::deviation_of(values);
}

/// Empty if any trial lacks the quantity.
report::Cell summarize(std::span<const Trial> trials, const Quantity& quantity, Statistic statistic) {
  std::vector<double> values;
  for (const Trial& trial : trials) {
    const std::optional<double> value = quantity.of(trial);
    if (!value) return {};
    values.push_back(*value);
  }
  return statistic(values);
}

/// The costs, then the measures that were taken.
std::vector<Quantity> quantities_in(const Scores& scores) {
  using report::Best;
  std::vector<Quantity> quantities{
      {{"seconds", 2, Best::kLowest, "The method's own time, without the shared search"},
       [](const Trial& trial) { return trial.cost.seconds; }},
      {{"peak_mib", 0, Best::kLowest, "The most memory held meanwhile, summed over ranks"},
       [](const Trial& trial) { return trial.cost.peak_mib; }}};
  const std::vector<MeasureInfo> infos = measure_infos();
  for (const Score& score : scores.measures) {
    const MeasureInfo& info = find_named(infos, score.name, "measure");
    const Best best = info.better == Better::kHigher ? Best::kHighest : Best::kLowest;
    quantities.push_back({{score.name, 3, best, std::string(info.meaning)},
                          [name = score.name](const Trial& trial) { return trial.scores.value(name); }});
  }
  return quantities;
}

Quantity standard_error_of(const std::string& measure) {
  return {{measure + "_se", 4}, [measure](const Trial& trial) {
            return find_named(trial.scores.measures, measure, "measure").standard_error;
          }};
}

}  // namespace

report::Table Comparison::summary() const {
  report::Table table{{{"method"}}};
  for (const Method& method : methods) table.rows.push_back({method.name});
  const auto add_column = [&](const Quantity& quantity, Statistic statistic) {
    table.columns.push_back(quantity.column);
    for (std::size_t row = 0; row < methods.size(); ++row) {
      table.rows[row].push_back(summarize(methods[row].trials, quantity, statistic));
    }
  };

  const std::vector<Trial>& first = methods.front().trials;
  const std::vector<Quantity> quantities = quantities_in(first.front().scores);
  for (const Quantity& quantity : quantities) add_column(quantity, mean_cell);
  for (const Quantity& quantity : quantities) {
    if (first.size() > 1) add_column({{quantity.column.name + "_sd", 4}, quantity.of}, deviation_cell);
  }
  for (const Score& score : first.front().scores.measures) {
    if (score.standard_error) add_column(standard_error_of(score.name), mean_cell);
  }
  table.rows.push_back({std::string("neighbors"), search.seconds, search.peak_mib});
  table.footer_rows = 1;
  return table;
}

report::Table Comparison::trials() const {
  const std::vector<Quantity> quantities = quantities_in(methods.front().trials.front().scores);
  report::Table table{{{"method"}, {"seed"}}};
  table.title = "Each seed";
  for (const Quantity& quantity : quantities)
    table.columns.push_back({quantity.column.name, quantity.column.decimals});
  for (const Method& method : methods) {
    for (const Trial& trial : method.trials) {
      std::vector<report::Cell> row{method.name, std::to_string(trial.seed)};
      for (const Quantity& quantity : quantities) row.push_back(summarize({&trial, 1}, quantity, mean_cell));
      table.rows.push_back(std::move(row));
    }
  }
  return table;
}

report::Table transposed(const report::Table& table) {
  report::Table turned{{table.columns.front()}};
  for (const auto& row : table.rows)
    turned.columns.push_back({report::to_text(row.front(), table.columns.front())});
  for (std::size_t col = 1; col < table.columns.size(); ++col) {
    std::vector<report::Cell>& cells = turned.rows.emplace_back(1, table.columns[col].name);
    for (const auto& row : table.rows) cells.push_back(col < row.size() ? row[col] : report::Cell());
  }
  return turned;
}

std::string caption_of(const Trial& trial) {
  std::string caption = fmt::format("{:.1f} s", trial.cost.seconds);
  for (const char* name : {"silhouette", "trustworthiness"}) {
    if (const auto value = trial.scores.value(name)) caption += fmt::format(" · {} {:.3f}", name, *value);
  }
  return caption;
}

}  // namespace flatland::app
