#pragma once

#include <string>

#include "io/attributes.hpp"
#include "io/input.hpp"

namespace flatland::app {

/// Collective. The points that a map was drawn from, found and read as its record says. Refuses a file that
/// is gone or has changed.
io::Input read_recorded_points(const Context& context, const std::string& map, const io::Attributes& record);

/// Collective. The map has these points' labels already, so no column is refused for looking like labels.
io::Input read_points_of_map(const Context& context, const std::string& name, io::InputOptions reading = {});

}  // namespace flatland::app
