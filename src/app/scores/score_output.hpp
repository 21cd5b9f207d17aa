#pragma once

#include <string>

#include "flatland/score.hpp"

namespace flatland::app {

/// Why a score is undefined or infinite, as a sentence.
std::string remark_on(const Score& score);

/// Notes that of each such score, after the prefix.
void note_remarks(Observer& observer, const Scores& scores, const std::string& prefix = "");

std::string scores_as_text(const Scores& scores);

/// One object. An undefined measure is null, and an infinite one is "Infinity", which JSON has no number for.
std::string scores_as_json(const Scores& scores);

}  // namespace flatland::app
