#include "app/cli/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "core/fail.hpp"

namespace flatland::app {
namespace {

constexpr int kHelpColumn = 32;

std::string value_name(const Argument& argument) {
  if (argument.is_operand) return "";
  if (argument.text == Argument::Text::kPath) return "PATH";
  const bool is_text = std::holds_alternative<std::string*>(argument.field) ||
                       std::holds_alternative<std::optional<std::string>*>(argument.field) ||
                       std::holds_alternative<std::vector<std::string>*>(argument.field);
  return fmt::format("{}{}{}", is_text ? "TEXT" : "N", argument.splits_at_commas ? ",..." : "",
                     argument.automatic != nullptr ? "|auto" : "");
}

std::string help_of(const Argument& argument) {
  std::string help = argument.help;
  if (!argument.allowed.empty()) help += fmt::format(": {}", fmt::join(argument.allowed, ", "));
  const std::string preset = fmt::to_string(fmt::join(argument.values(), ","));
  if (argument.is_required) return argument.is_operand ? help : help + " (required)";
  return preset.empty() || argument.is_flag() ? help : fmt::format("{} [{}]", help, preset);
}

void declare_to_parser(CLI::App& parser, Argument& argument) {
  std::string names = argument.is_operand ? argument.name : "--" + argument.name;
  if (argument.short_name != 0) names = fmt::format("-{},{}", argument.short_name, names);
  if (argument.is_flag()) {
    const auto assign = [&](std::int64_t count) { argument.assign(count > 0 ? "true" : "false"); };
    parser.add_flag_function(names, assign, help_of(argument));
    return;
  }
  const CLI::callback_t assign = [&](const CLI::results_t& values) {
    for (const std::string& value : values) argument.assign(value);
    return true;
  };
  CLI::Option* option = parser.add_option(names, assign, help_of(argument))->type_name(value_name(argument));
  if (!argument.is_operand) {
    option->take_all();
  } else if (argument.is_list()) {
    option->expected(1, -1)->allow_extra_args();
  }
}

/// The parser's own usage line would show as optional whatever a job file may supply.
class UsageFormatter : public CLI::Formatter {
 public:
  explicit UsageFormatter(const Arguments& arguments) {
    column_width(kHelpColumn);
    label("Positionals", "Operands");
    for (const Argument& argument : arguments.all()) {
      if (argument.is_operand) {
        usage_ += fmt::format(" {}{}", argument.name, argument.is_list() ? "..." : "");
      } else if (argument.is_required) {
        usage_ += fmt::format(" --{} {}", argument.name, value_name(argument));
      }
    }
  }

  std::string make_usage(const CLI::App* /*parser*/, std::string name) const override {
    return fmt::format("Usage: {}{} [options]\n", name, usage_);
  }

 private:
  std::string usage_;
};

}  // namespace

std::optional<std::string> parse_words(Call& call, std::span<const std::string> words) {
  CLI::App parser(std::string(call.entry.summary), fmt::format("flatland {}", call.entry.name));
  parser.formatter(std::make_shared<UsageFormatter>(call.arguments));
  for (Argument& argument : call.arguments.all()) declare_to_parser(parser, argument);
  try {
    parser.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    return parser.help();
  } catch (const CLI::ParseError& error) {
    for (const std::string& word : parser.remaining()) {
      if (word.starts_with("--")) call.arguments.at(word.substr(2, word.find('=') - 2));
    }
    throw UsageError(error.what());
  }
  return std::nullopt;
}

}  // namespace flatland::app
