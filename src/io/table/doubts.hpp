#pragma once

#include "io/table/roles.hpp"

// A column of numbers that may be a row number, an identifier or a class is refused, unless an option says
// which.
namespace flatland::io {

struct Features {
  Features(const Request& request, const TableLayout& layout, const std::vector<Role>& roles);

  /// The table's columns that are features.
  std::vector<Index> all;
  /// Those that are open to doubt: nobody chose them, and the head of the table has only whole numbers there.
  std::vector<Index> whole;
};

/// Refuses what the head of the table shows, before the rest is read.
void check_head(const Request& request, const TableLayout& layout, const Features& features);

/// Collective. Refuses what shows only in rows from all over the table, whose head may hold a single class.
void check_body(const Request& request, const TableLayout& layout, const Features& features,
                const Contents& contents);

[[noreturn]] void refuse_identifier(const Request& request, const TableLayout& layout, Index column,
                                    std::string_view doubt);

}  // namespace flatland::io
