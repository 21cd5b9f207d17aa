#include "io/column_choice.hpp"

#include <algorithm>
#include <numeric>

#include "core/fail.hpp"
#include "io/text/cells.hpp"

namespace flatland::io {
namespace {

std::optional<Index> column_number(std::string_view text) {
  constexpr std::size_t kMostDigits = 9;
  if (text.empty() || text.size() > kMostDigits ||
      text.find_first_not_of("0123456789") != std::string::npos) {
    return std::nullopt;
  }
  return std::stol(std::string(text));
}

Range find_stretch(std::string_view item, const Texts& names, Index count, const std::string& place) {
  const auto named = std::ranges::find(names, item);
  if (named != names.end()) {
    if (std::ranges::count(names, item) > 1) {
      fail("{} has several columns named {}: give the column's number", place, excerpt(item));
    }
    return {named - names.begin(), named - names.begin() + 1};
  }
  const std::size_t dash = item.find('-');
  const std::optional<Index> first = column_number(item.substr(0, dash));
  std::optional<Index> last = first;
  if (dash != std::string::npos)
    last = dash + 1 == item.size() ? count : column_number(item.substr(dash + 1));
  if (!first || !last)
    fail("{} has no column {}; its named columns: {}", place, excerpt(item), listed(names));
  if (*first < 1 || *first > *last || *last > count) {
    fail("{} has no column {}: they are numbered from 1 to {}", place, excerpt(item), count);
  }
  return {*first - 1, *last};
}

}  // namespace

std::vector<Index> find_columns(std::string_view list, const Texts& names, Index count,
                                const std::string& place) {
  const bool is_one_name = std::ranges::contains(names, list);
  const std::vector<Cell> items = is_one_name ? std::vector{Cell{list}} : split_cells(list, ',', kMaxColumns);
  std::vector<Index> columns;
  for (const Cell& item : items) {
    const Range stretch = find_stretch(item.text(), names, count, place);
    for (Index column = stretch.begin; column < stretch.end; ++column) columns.push_back(column);
  }
  std::ranges::sort(columns);
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  return columns;
}

std::vector<Index> chosen_columns(const InputOptions& options, const Texts& names, Index count,
                                  const std::string& place) {
  std::vector<Index> columns(count);
  std::ranges::iota(columns, 0);
  if (options.columns) columns = find_columns(*options.columns, names, count, place);
  if (options.exclude) {
    const std::vector<Index> excluded = find_columns(*options.exclude, names, count, place);
    std::erase_if(columns, [&](Index column) { return std::ranges::binary_search(excluded, column); });
  }
  if (columns.empty()) fail("{}: no column is left", place);
  return columns;
}

}  // namespace flatland::io
