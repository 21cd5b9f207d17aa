#pragma once

#include <string>

namespace flatland::app {

/// A script that teaches bash every command's options and choices.
std::string bash_completion();

}  // namespace flatland::app
