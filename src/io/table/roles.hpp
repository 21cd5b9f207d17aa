#pragma once

#include "io/table/layout.hpp"

namespace flatland::io {

/// flatland's own tables call their coordinates flatland_1, flatland_2, ...
inline constexpr std::string_view kCoordinatePrefix = "flatland_";
inline constexpr std::string_view kNameColumn = "name";

enum class Role : std::uint8_t { kFeature, kLabel, kName, kLeftOut, kEmpty };

/// What each column of a table of points is for.
std::vector<Role> choose_roles(const Request& request, const TableLayout& layout);

/// The same for a table of which one column is wanted, as kLabel.
std::vector<Role> choose_list_roles(const Request& request, const TableLayout& layout);

/// Tells the observer what was decided.
void tell_roles(const Request& request, const TableLayout& layout, const std::vector<Role>& roles);

}  // namespace flatland::io
