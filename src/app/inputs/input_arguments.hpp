#pragma once

#include <string>
#include <vector>

#include "app/cli/arguments.hpp"
#include "io/input.hpp"

namespace flatland::app {

/// The metric of an input that is itself a matrix of distances.
inline constexpr std::string_view kPrecomputed = "precomputed";

inline void declare_reading(Arguments& arguments, io::InputOptions& options) {
  options.visit(arguments);
  arguments.at("labels").word_or_path();
  arguments.at("format").choices(io::format_names());
}

/// The operand INPUT and the options that say how to read it.
struct InputArguments {
  void declare(Arguments& arguments) {
    arguments.operand("input", name, "The points: a file, or file.h5:/path for a data set in it").path();
    declare_reading(arguments, options);
  }

  /// What an output must not replace.
  std::vector<std::string> files() const { return {name, options.labels.value_or("")}; }

  /// Collective. As the phase "read".
  io::Input read(const Context& context) const {
    const Phase phase(context, "read");
    return io::read_input(context, name, options);
  }

  std::string name;
  io::InputOptions options;
};

}  // namespace flatland::app
