#include "io/table/roles.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "io/column_choice.hpp"

namespace flatland::io {
namespace {

constexpr std::size_t kRowsForEvidence = 20;

/// Hands out roles one after another, each to columns that have none yet.
class RoleChooser {
 public:
  RoleChooser(const Request& request, const TableLayout& layout)
      : request_(request), layout_(layout), roles_(layout.width, Role::kEmpty), open_(layout.used) {}

  const std::vector<Role>& roles() const { return roles_; }
  const std::vector<Index>& open() const { return open_; }
  bool has(Role role) const { return std::ranges::contains(roles_, role); }

  template <class Test>
  void give_all(Role role, Test test) {
    std::erase_if(open_, [&](Index column) {
      if (!test(column)) return false;
      roles_[column] = role;
      return true;
    });
  }

  /// To the first column that passes, unless one has the role already.
  template <class Test>
  void give_one(Role role, Test test) {
    const auto found = has(role) ? open_.end() : std::ranges::find_if(open_, test);
    if (found == open_.end()) return;
    roles_[*found] = role;
    open_.erase(found);
  }

  void give_listed(Role role, const std::optional<std::string>& list) {
    if (!list || list == "none") return;
    const std::vector<Index> columns = find_columns(*list, layout_.names, layout_.width, request_.file());
    if (columns.size() > 1 && (role == Role::kLabel || role == Role::kName)) {
      fail<UsageError>("'{}' names {} columns, where one is needed", *list, columns.size());
    }
    give_all(role, [&](Index column) { return std::ranges::binary_search(columns, column); });
  }

  std::string_view name(Index column) const {
    return layout_.names.empty() ? std::string_view() : layout_.names[column];
  }

  bool is_identifier(Index column) const {
    static constexpr auto kWeakNames =
        std::to_array<std::string_view>({"name", "row", "sample", "cell", "no", "no.", "nr", "key"});
    const SampleColumn cells = layout_.column(column);
    const bool is_first = column == layout_.used.front();
    if (is_first && layout_.has_uncounted_names) return true;
    if (layout_.names.empty()) return false;
    if (name(column).empty())
      return std::all_of(layout_.names.begin(), layout_.names.begin() + column,
                         std::mem_fn(&std::string::empty));
    if (is_first && is_named_counter(column)) return true;
    if (names_identifiers(name(column))) return cells.is_text() || cells.is_whole();
    return std::ranges::contains(kWeakNames, lowercase(name(column))) &&
           (cells.is_text() || cells.is_whole()) && cells.is_all_distinct();
  }

  /// As pandas writes an index that has a name.
  bool is_named_counter(Index column) const {
    const bool is_coordinate = name(column).size() == 1 || name(column).starts_with(kCoordinatePrefix);
    if (layout_.sample.size() < kRowsForEvidence || layout_.used.size() < 3 || is_coordinate) return false;
    const std::string_view first = layout_.sample[0].cells[column].raw;
    return (first == "0" || first == "1") && layout_.column(column).counts_rows();
  }

  /// scikit-learn's users call the class y, and everyone else a coordinate.
  bool is_named_label(Index column) const {
    const SampleColumn cells = layout_.column(column);
    const auto is_x = [](const std::string& other) { return other == "x" || other == "X"; };
    if (name(column) != "y") return names_labels(name(column));
    return std::ranges::none_of(layout_.names, is_x) && cells.is_whole() &&
           2 * cells.distinct() <= std::ssize(layout_.sample);
  }

  bool holds_classes(Index column) const {
    return layout_.column(column).is_text() || layout_.column(column).is_whole();
  }

  bool holds_names(Index column) const {
    const SampleColumn cells = layout_.column(column);
    return (column == layout_.used.front() || layout_.sample.size() >= kRowsForEvidence) &&
           cells.is_all_distinct();
  }

 private:
  const Request& request_;
  const TableLayout& layout_;
  std::vector<Role> roles_;
  std::vector<Index> open_;
};

void give_features(RoleChooser& chooser, const Request& request, const TableLayout& layout) {
  chooser.give_listed(Role::kFeature, request.options.columns);
  if (request.options.columns) return;
  chooser.give_all(Role::kFeature,
                   [&](Index column) { return chooser.name(column).starts_with(kCoordinatePrefix); });
  if (chooser.has(Role::kFeature)) return;
  chooser.give_all(Role::kFeature, [&](Index column) {
    if (chooser.is_identifier(column) || chooser.is_named_label(column)) return false;
    const SampleColumn cells = layout.column(column);
    if (!cells.is_text()) return true;
    // Measurements with many gaps are no text: their first gap is refused when it is read.
    if (!cells.is_formatted_numbers()) return cells.has_fractions();
    fail(
        "{}: {} holds formatted numbers, such as {} in line {}. Save them without units or thousands "
        "separators, or pass --exclude {}",
        request.file(), layout.describe(column), excerpt(layout.sample.back().cells[column].raw),
        layout.sample.back().start.line, column + 1);
  });
}

}  // namespace

std::vector<Role> choose_roles(const Request& request, const TableLayout& layout) {
  const InputOptions& options = request.options;
  RoleChooser chooser(request, layout);
  chooser.give_listed(Role::kLabel, options.labels);
  chooser.give_listed(Role::kName, options.row_names);
  chooser.give_listed(Role::kLeftOut, options.exclude);
  give_features(chooser, request, layout);
  if (!options.row_names)
    chooser.give_one(Role::kName, [&](Index column) { return chooser.is_identifier(column); });
  if (!options.labels) {
    chooser.give_one(Role::kLabel, [&](Index column) {
      return lowercase(chooser.name(column)).starts_with("label") && chooser.is_named_label(column);
    });
    chooser.give_one(Role::kLabel, [&](Index column) {
      return chooser.is_named_label(column) && chooser.holds_classes(column);
    });
  }
  const auto is_text = [&](Index column) { return layout.column(column).is_text(); };
  if (!options.row_names)
    chooser.give_one(Role::kName,
                     [&](Index column) { return is_text(column) && chooser.holds_names(column); });
  const auto may_be_label = [&](Index column) {
    return is_text(column) && !chooser.is_identifier(column) && !chooser.holds_names(column);
  };
  if (!options.labels && std::ranges::count_if(chooser.open(), may_be_label) == 1)
    chooser.give_one(Role::kLabel, may_be_label);
  chooser.give_all(Role::kLeftOut, [](Index /*column*/) { return true; });

  if (!chooser.has(Role::kFeature)) {
    const SampleRow* row = layout.sample.empty() ? nullptr : &layout.sample.back();
    fail("{} has no column of numbers to use{}", request.file(),
         row != nullptr ? fmt::format("; line {} begins with {}", row->start.line, excerpt(row->cells[0].raw))
                        : "");
  }
  return chooser.roles();
}

void tell_roles(const Request& request, const TableLayout& layout, const std::vector<Role>& roles) {
  std::string decided;
  Texts left_out;
  if (layout.numeric_header) decided += fmt::format("; line {} is the header", *layout.numeric_header);
  for (Index column = 0; column < layout.width; ++column) {
    if (roles[column] == Role::kLabel)
      decided += fmt::format("; {} holds the labels", layout.describe(column));
    if (roles[column] == Role::kName) decided += fmt::format("; {} names the rows", layout.describe(column));
    if (roles[column] != Role::kLeftOut) continue;
    left_out.push_back(layout.names.empty() ? std::to_string(column + 1) : layout.names[column]);
  }
  if (!left_out.empty()) decided += "; left out: " + listed(left_out);
  if (decided.empty()) return;
  request.context.observer().note(fmt::format("{}: {} columns are features{}", request.file(),
                                              std::ranges::count(roles, Role::kFeature), decided));
}

std::vector<Role> choose_list_roles(const Request& request, const TableLayout& layout) {
  RoleChooser chooser(request, layout);
  const auto any_column = [](Index /*column*/) { return true; };
  if (!request.location.path.empty()) chooser.give_listed(Role::kLabel, request.location.path.substr(1));
  chooser.give_one(Role::kLabel, [&](Index column) { return names_labels(chooser.name(column)); });
  if (layout.used.size() > 1) {
    chooser.give_listed(Role::kName, request.options.row_names);
    chooser.give_one(Role::kName, [&](Index column) {
      const SampleColumn cells = layout.column(column);
      return chooser.is_identifier(column) || (column == layout.used.front() && cells.is_all_distinct() &&
                                               (cells.is_text() || cells.is_plain_integers()));
    });
  }
  if (chooser.open().size() == 1) chooser.give_one(Role::kLabel, any_column);
  if (!chooser.has(Role::kLabel)) {
    fail("{0} has {1} columns: name one, as in {0}:/NAME or {0}:/{1}. Its named columns: {2}", request.file(),
         layout.width, listed(layout.names));
  }
  chooser.give_all(Role::kLeftOut, any_column);
  return chooser.roles();
}

}  // namespace flatland::io
