#include "app/inputs/original_points.hpp"

#include "core/fail.hpp"

namespace flatland::app {

io::Input read_recorded_points(const Context& context, const std::string& map, const io::Attributes& record) {
  const auto name = io::find_attribute<std::string>(record, "input");
  if (!name) fail("{} does not record its points: name them with --points", map);
  context.comm.together([&] {
    if (!exists(io::Location::parse(*name).file)) {
      fail("{} was drawn from {}, which is gone: name those points with --points", map, *name);
    }
  });
  io::Input input = read_points_of_map(context, *name, io::load_options<io::InputOptions>(record));
  if (input.checksum != io::find_attribute<std::string>(record, "input_checksum")) {
    fail("{} was not drawn from the points that are now in {}: name its own with --points", map, *name);
  }
  return input;
}

io::Input read_points_of_map(const Context& context, const std::string& name, io::InputOptions reading) {
  if (!reading.labels) reading.labels = "none";
  return io::read_input(context, name, reading);
}

}  // namespace flatland::app
