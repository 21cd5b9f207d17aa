#include "app/cli/call.hpp"

#include "app/cli/command_line.hpp"
#include "app/cli/completion.hpp"
#include "app/cli/job.hpp"
#include "core/fail.hpp"

namespace flatland::app {
namespace {

constexpr std::string_view kRunHelp = R"(Run the calls that a job file holds
Usage: flatland run JOB.toml [operands and options that override the job's]

A job names its command and has that command's operands and options as keys. Paths are relative to the job file.

  command = "embed"
  input = "points.h5"
  output = "map.h5"
  min-dist = 0.2

Several calls are [[step]] tables, which run in turn. Overrides go to the last one.
)";

std::string program_help() {
  std::string help =
      "Draws maps of high-dimensional data and measures them, alone or under mpirun or srun\n"
      "Usage: flatland COMMAND [operands and options]\n\nCommands:\n";
  const auto list = [&](std::string_view name, std::string_view summary) {
    help += fmt::format("  {:<12}{}\n", name, summary);
  };
  for (const CommandEntry& entry : commands()) list(entry.name, entry.summary);
  list("run", "Run the calls that a job file holds");
  list("completion", "Print the script that completes these commands in bash");
  return help +
         "\n'flatland COMMAND --help' lists a command's options, and 'flatland --version' the version.\n";
}

void check_required(const Call& call) {
  for (const Argument& argument : call.arguments.all()) {
    if (!argument.is_required || argument.given) continue;
    fail<UsageError>("{0} needs {1}{2}: see 'flatland {0} --help'", call.entry.name,
                     argument.is_operand ? "its " : "--", argument.name);
  }
}

bool asks_for_help(std::string_view word) {
  return word == "--help" || word == "-h";
}

/// The words come before the step's own settings. Sets `help` if they ask for it.
std::unique_ptr<Call> make_call(const JobStep& step, std::span<const std::string> words, std::string& help) {
  auto call = std::make_unique<Call>(step.command);
  help = parse_words(*call, words).value_or("");
  step.apply(call->arguments);
  if (help.empty()) check_required(*call);
  return call;
}

/// The words go to the last step, and must outlive the request.
Request request_steps(const std::vector<JobStep>& steps, std::span<const std::string> words) {
  Request request;
  for (const JobStep& step : steps) {
    const auto own_words = &step == &steps.back() ? words : words.first(0);
    make_call(step, own_words, request.text);
    request.calls.emplace_back([step, own_words] {
      std::string no_help;
      return make_call(step, own_words, no_help);
    });
  }
  if (!request.text.empty()) request.calls.clear();
  return request;
}

}  // namespace

Call::Call(std::string_view name) : entry(find_named(commands(), name, "command")), command(entry.make()) {
  command->declare(arguments);
  arguments("quiet", quiet, "Show neither progress nor the table of phases").letter('q');
}

Request parse_request(std::span<const std::string> words) {
  if (words.empty()) fail<UsageError>("name a command\n\n{}", program_help());
  const std::string& first = words.front();
  if (asks_for_help(first) || first == "help") return {program_help()};
  if (first == "--version") return {"flatland " FLATLAND_VERSION "\n"};
  if (first == "completion") return {bash_completion()};
  if (first != "run") return request_steps({JobStep{{}, first}}, words.subspan(1));
  if (words.size() == 1) fail<UsageError>("run needs a job file: see 'flatland run --help'");
  if (asks_for_help(words[1])) return {std::string(kRunHelp)};
  return request_steps(read_job(words[1]), words.subspan(2));
}

}  // namespace flatland::app
