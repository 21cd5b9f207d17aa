#include "io/location.hpp"

#include <fmt/core.h>

namespace flatland::io {

Location Location::parse(std::string_view name) {
  std::error_code ignored;
  if (std::filesystem::exists(name, ignored)) return {name, ""};
  for (auto colon = name.find(':'); colon != std::string::npos; colon = name.find(':', colon + 1)) {
    if (!std::filesystem::is_regular_file(name.substr(0, colon), ignored)) continue;
    const std::string_view path = name.substr(colon + 1);
    return {name.substr(0, colon),
            fmt::format("{}{}", path.empty() || path.starts_with('/') ? "" : "/", path)};
  }
  const std::size_t colon = name.find(":/");
  if (colon == std::string::npos || name.substr(colon).starts_with("://")) return {name, ""};
  return {name.substr(0, colon), std::string(name.substr(colon + 1))};
}

std::string Location::text() const {
  return path.empty() ? file.string() : file.string() + ":" + path;
}

bool names_a_file(std::string_view name) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(Location::parse(name).file, ignored);
}

std::vector<std::string> graph_parts(std::string_view name) {
  const std::size_t comma = name.find(',');
  if (comma == std::string::npos) return {std::string(name)};
  const std::string second(name.substr(comma + 1));
  if (names_a_file(name) && !names_a_file(second)) return {std::string(name)};
  return {std::string(name.substr(0, comma)), second};
}

}  // namespace flatland::io
