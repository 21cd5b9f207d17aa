#pragma once

#include <string>

#include "flatland/score.hpp"

namespace flatland::app {

/// Why a score is undefined or infinite, as a sentence. Empty if it is neither.
std::string remark_on(const Score& score);

std::string scores_as_text(const Scores& scores);

/// One object. An undefined measure is null, and an infinite one is "Infinity", which JSON has no number for.
std::string scores_as_json(const Scores& scores);

}  // namespace flatland::app
