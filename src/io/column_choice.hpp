#pragma once

#include "io/format.hpp"

namespace flatland::io {

/// The columns that a list such as `a,b,5-9` names, counted from 0. A name comes before a number.
std::vector<Index> find_columns(std::string_view list, const Texts& names, Index count,
                                const std::string& place);

/// Those that the options `columns` and `exclude` leave of `count` columns, ascending.
std::vector<Index> chosen_columns(const InputOptions& options, const Texts& names, Index count,
                                  const std::string& place);

}  // namespace flatland::io
