#pragma once

#include <optional>
#include <span>
#include <string>

#include "app/cli/call.hpp"

namespace flatland::app {

/// Assigns the words that follow the command's name. Returns the help if they ask for it.
std::optional<std::string> parse_words(Call& call, std::span<const std::string> words);

}  // namespace flatland::app
