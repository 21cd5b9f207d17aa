#pragma once

#include <string>

#include "methods/method.hpp"

namespace flatland::app {

/// A method's name as its authors spell it, for pictures. Any other name stays as it is.
inline std::string method_title(const std::string& name) {
  for (const Method& method : all_methods()) {
    if (method.name == name) return std::string(method.title);
  }
  return name;
}

}  // namespace flatland::app
