#pragma once

#include "io/input.hpp"

namespace flatland::io {

/// Collective. Refuses a graph of other points: by the checksum that it recorded, or else because its
/// neighbours are no nearer than random rows.
void check_graph(const Context& context, std::string_view name, const Neighbors& graph,
                 const std::optional<std::string>& recorded_checksum, const Input& input);

}  // namespace flatland::io
