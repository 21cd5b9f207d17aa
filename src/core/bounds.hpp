#pragma once

#include "core/fail.hpp"
#include "flatland/buffer.hpp"

namespace flatland {

/// Throws UsageError unless the option lies from `least` to `most`.
inline void check_between(std::string_view option, Index value, Index least, Index most) {
  if (value >= least && value <= most) return;
  fail<UsageError>("{} is {}, but must lie between {} and {}", option, value, least, most);
}

}  // namespace flatland
