#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/cli/arguments.hpp"

namespace flatland::app {

/// One call in a job file: the file itself, or one of its [[step]] tables.
struct JobStep {
  struct Setting {
    std::string key;
    std::vector<std::string> values;
    Index line = 0;
  };

  std::filesystem::path file;
  std::string command;
  std::vector<Setting> settings = {};

  /// Assigns the arguments that have not been given yet.
  void apply(Arguments& arguments) const;
};

/// Throws UsageError, with the file and the line.
std::vector<JobStep> read_job(const std::filesystem::path& file);

}  // namespace flatland::app
