#include "app/cli/completion.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/cli/call.hpp"

namespace flatland::app {
namespace {

// Where no word fits, bash falls back to file names.
constexpr std::string_view kCompletionScript = R"(_flatland() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}} $word" in
{}  esac
  if ((COMP_CWORD == 1)); then words="{}run completion --help --version"; fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _flatland flatland
)";

std::string completion_cases(const Call& call) {
  std::string cases;
  std::string options;
  for (const Argument& argument : call.arguments.all()) {
    if (!argument.is_operand) options += fmt::format("--{} ", argument.name);
    if (argument.allowed.empty()) continue;

    const std::string before = argument.is_operand ? std::string(call.entry.name) : "--" + argument.name;
    cases += fmt::format("    '{} {} '*) words='{}' ;;\n", call.entry.name, before,
                         fmt::join(argument.allowed, " "));
  }
  return cases + fmt::format("    '{} '*' -'*) words='{}--help' ;;\n", call.entry.name, options);
}

}  // namespace

std::string bash_completion() {
  std::string cases;
  std::string names;
  for (const CommandEntry& entry : commands()) {
    cases += completion_cases(Call(entry.name));
    names += fmt::format("{} ", entry.name);
  }
  return fmt::format(kCompletionScript, cases, names);
}

}  // namespace flatland::app
