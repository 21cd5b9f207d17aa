#include <algorithm>

#include "core/fail.hpp"
#include "io/table/doubts.hpp"

// What the head of a table shows of columns that would spoil a map if they were taken for features.
namespace flatland::io {
namespace {

/// In fewer rows, any column may look so by chance.
constexpr Index kRowsToSeeCounting = 5;
constexpr Index kRowsToSeePattern = 20;

void refuse_edge_list(const Request& request, const TableLayout& layout) {
  const bool is_bare = layout.names.empty() && !layout.promised_rows && !request.options.format &&
                       (layout.delimiter == kBlanks || layout.delimiter == '\t');
  if (!is_bare || (layout.width != 2 && layout.width != 3) || std::ssize(layout.sample) < kRowsToSeePattern)
    return;
  if (!layout.column(0).is_plain_integers() || !layout.column(1).is_plain_integers()) return;
  const bool has_weights =
      layout.width == 3 && (!layout.column(2).is_whole() || layout.column(2).distinct() == 1);
  if (!has_weights && 3 * layout.column(0).repeats() < std::ssize(layout.sample)) return;
  fail("{} may list points or the edges of a network: pass --format csv or --format edges", request.file());
}

}  // namespace

void refuse_identifier(const Request& request, const TableLayout& layout, Index column,
                       std::string_view doubt) {
  fail("{0}: {1} {2}. Pass --row-names {3} or --exclude {3} if so, or name the features with --columns",
       request.file(), layout.describe(column), doubt, column + 1);
}

Features::Features(const Request& request, const TableLayout& layout, const std::vector<Role>& roles) {
  std::ranges::copy_if(layout.used, std::back_inserter(all),
                       [&](Index column) { return roles[column] == Role::kFeature; });
  const bool are_stated = request.options.columns || request.purpose == Purpose::kMatrix ||
                          layout.promised_rows ||
                          (!layout.names.empty() && layout.names[all[0]].starts_with(kCoordinatePrefix));
  if (are_stated || all.size() < 2 || std::ssize(layout.sample) < kRowsToSeeCounting) return;
  std::ranges::copy_if(all, std::back_inserter(whole),
                       [&](Index column) { return layout.column(column).is_whole(); });
}

void check_head(const Request& request, const TableLayout& layout, const Features& features) {
  if (!request.options.columns && request.purpose != Purpose::kMatrix) refuse_edge_list(request, layout);
  const std::vector<Index>& whole = features.whole;
  for (const Index column : whole) {
    if (layout.column(column).counts_rows())
      refuse_identifier(request, layout, column, "may only number the rows");
  }
  if (std::ssize(layout.sample) < kRowsToSeePattern || whole.empty()) return;
  const SampleColumn first = layout.column(whole[0]);
  const bool among_fractions = whole.size() < features.all.size();
  if (whole[0] == layout.used[0] && first.is_plain_integers() &&
      (among_fractions ? first.is_all_distinct() : first.ascends())) {
    refuse_identifier(request, layout, whole[0], "may be an identifier");
  }
}

}  // namespace flatland::io
