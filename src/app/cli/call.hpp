#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/command.hpp"

namespace flatland::app {

/// A command with its arguments, which point into it.
struct Call {
  /// Throws UsageError for an unknown command.
  explicit Call(std::string_view name);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  const CommandEntry& entry;
  std::unique_ptr<Command> command;
  Arguments arguments;
  bool quiet = false;
};

/// What the command line asks for: text to print, such as help, or else calls to run in turn.
struct Request {
  std::string text = {};
  /// Each has been checked, but is made only when its turn comes: it may name a file that an earlier one
  /// writes.
  std::vector<std::function<std::unique_ptr<Call>()>> calls = {};
};

/// `words` are the program's arguments, without its name, and must outlive the request. Throws UsageError.
Request parse_request(std::span<const std::string> words);

}  // namespace flatland::app
