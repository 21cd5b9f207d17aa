#include "app/cli/job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include "core/fail.hpp"
#include "io/location.hpp"

namespace flatland::app {
namespace {

std::string setting_text(const toml::node& node, const std::filesystem::path& file) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* flag = node.as_boolean()) return fmt::format("{}", flag->get());
  if (const auto* whole = node.as_integer()) return fmt::format("{}", whole->get());
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  fail<UsageError>("{}, line {}: a value must be text, a number, true, false or a list of these",
                   file.string(), node.source().begin.line);
}

JobStep read_step(const toml::table& table, const std::filesystem::path& file) {
  const auto command = table["command"].value<std::string>();
  if (!command) {
    fail<UsageError>("{}, line {}: name the command, as in command = \"embed\"", file.string(),
                     table.source().begin.line);
  }
  JobStep step{file, *command};
  for (const auto& [key, node] : table) {
    if (key.str() == "command") continue;
    JobStep::Setting setting{std::string(key.str()), {}, node.source().begin.line};
    if (const toml::array* list = node.as_array()) {
      for (const toml::node& item : *list) setting.values.push_back(setting_text(item, file));
    } else {
      setting.values.push_back(setting_text(node, file));
    }
    step.settings.push_back(std::move(setting));
  }
  return step;
}

std::string from_folder(const std::filesystem::path& folder, const Argument& argument,
                        const std::string& value) {
  // Not normalised: the value may end in ":/data/set", and ".." after a symbolic link cannot be dropped.
  std::string path = (folder / value).string();
  const std::size_t comma = value.find(',');
  if (argument.may_be_pair && comma != std::string::npos) {
    const std::string second = (folder / value.substr(comma + 1)).string();
    if (io::names_a_file(second)) return (folder / value.substr(0, comma + 1)).string() + second;
  }
  if (argument.text == Argument::Text::kPath) return path;
  return argument.text == Argument::Text::kWordOrPath && io::names_a_file(path) ? path : value;
}

void apply_setting(const JobStep::Setting& setting, const std::filesystem::path& folder, Argument& argument) {
  if (argument.given) return;
  if (argument.is_list()) {
    for (const std::string& value : setting.values) argument.assign(from_folder(folder, argument, value));
    return;
  }
  // Some options are one text with commas in it, which a job may write as a list.
  const bool takes_text = std::holds_alternative<std::string*>(argument.field);
  if (setting.values.size() != 1 && (!takes_text || argument.text != Argument::Text::kPlain)) {
    fail<UsageError>("{} takes one value, not a list", setting.key);
  }
  argument.assign(from_folder(folder, argument, fmt::to_string(fmt::join(setting.values, ","))));
}

}  // namespace

void JobStep::apply(Arguments& arguments) const {
  for (const Setting& setting : settings) {
    try {
      apply_setting(setting, file.parent_path(), arguments.at(setting.key));
    } catch (const UsageError& error) {
      fail<UsageError>("{}, line {}: {}", file.string(), setting.line, error.what());
    }
  }
}

std::vector<JobStep> read_job(const std::filesystem::path& file) {
  if (!std::filesystem::is_regular_file(file)) fail("{}: no such job file", file.string());
  toml::table job;
  try {
    job = toml::parse_file(file.string());
  } catch (const toml::parse_error& error) {
    fail<UsageError>("{}, line {}: {}", file.string(), error.source().begin.line, error.description());
  }
  if (!job["step"].is_array_of_tables()) return {read_step(job, file)};
  if (job.size() > 1)
    fail<UsageError>("{}: in a job with steps, every key belongs in a [[step]]", file.string());
  std::vector<JobStep> steps;
  for (const toml::node& step : *job["step"].as_array()) steps.push_back(read_step(*step.as_table(), file));
  return steps;
}

}  // namespace flatland::app
