#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/cli/arguments.hpp"
#include "app/process/monitor.hpp"
#include "comm/comm.hpp"

namespace flatland::app {

/// What a command runs with.
struct Runtime {
  const Comm& comm;
  /// The observer for the library's calls and for `Context(comm, options, &monitor)`.
  Monitor& monitor;
  /// The words of the call, from "flatland" on, also when it came from a job file.
  std::vector<std::string> command;

  /// Writes a result to stdout, on the first rank only. Messages go through monitor.note().
  void print(std::string_view text) const;
};

/// A command is a file in commands/ and a name in commands.cpp.
class Command {
 public:
  virtual ~Command() = default;

  virtual void declare(Arguments& arguments) = 0;

  /// Collective. Fails by throwing: UsageError gives status 2, Stopped 75 and anything else 1.
  virtual void run(Runtime& runtime) = 0;
};

template <class Kind>
std::unique_ptr<Command> make_command() {
  return std::make_unique<Kind>();
}

struct CommandEntry {
  std::string_view name;
  std::unique_ptr<Command> (*make)();
  std::string_view summary;
};

std::span<const CommandEntry> commands();

}  // namespace flatland::app
