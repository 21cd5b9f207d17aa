#pragma once

#include <string>
#include <vector>

#include "app/cli/arguments.hpp"
#include "io/input.hpp"

namespace flatland::app {

/// The operand INPUT and the options that say how to read it.
struct InputArguments {
  void declare(Arguments& arguments) {
    arguments.operand("input", name, "The points: a file, or file.h5:/path for a data set in it").path();
    options.visit(arguments);
    arguments.at("labels").word_or_path();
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
