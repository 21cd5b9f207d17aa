#include "app/cli/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <type_traits>

#include "core/fail.hpp"

namespace flatland::app {
namespace {

template <class T>
constexpr bool kIsList = false;
template <class T>
constexpr bool kIsList<std::vector<T>> = true;

template <class Number>
void parse_into(Number& number, std::string_view text, std::string_view name) {
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc::result_out_of_range)
    fail<UsageError>("--{} is {}, which is out of range", name, text);
  if (error != std::errc() || stop != text.data() + text.size() || !std::isfinite(number)) {
    const char* whole = std::is_signed_v<Number> ? "a whole number" : "a whole number from 0 up";
    fail<UsageError>("--{} takes {}, not '{}'", name, std::is_integral_v<Number> ? whole : "a number", text);
  }
}

void parse_into(bool& flag, std::string_view text, std::string_view name) {
  if (text != "true" && text != "false") fail<UsageError>("--{} takes true or false, not '{}'", name, text);
  flag = text == "true";
}

void parse_into(std::string& field, std::string_view text, std::string_view /*name*/) {
  field = text;
}

template <class T>
void parse_into(std::optional<T>& field, std::string_view text, std::string_view name) {
  parse_into(field.emplace(), text, name);
}

template <class T>
void parse_into(std::vector<T>& list, std::string_view text, std::string_view name) {
  parse_into(list.emplace_back(), text, name);
}

template <class T>
void append_text(const T& value, std::vector<std::string>& texts) {
  texts.push_back(fmt::format("{}", value));
}

template <class T>
void append_text(const std::optional<T>& value, std::vector<std::string>& texts) {
  if (value) append_text(*value, texts);
}

template <class T>
void append_text(const std::vector<T>& list, std::vector<std::string>& texts) {
  for (const T& value : list) append_text(value, texts);
}

void assign_item(Argument& argument, std::string_view item) {
  struct Choice {
    std::string_view name;
  };
  std::vector<Choice> choices;
  for (const std::string& name : argument.allowed) choices.push_back({name});
  if (!choices.empty()) find_named(choices, item, argument.name);
  if (argument.text == Argument::Text::kPath && item.empty()) {
    fail<UsageError>("the {} has an empty name", argument.name);
  }
  std::visit([&](auto* field) { parse_into(*field, item, argument.name); }, argument.field);
}

/// Levenshtein's distance.
std::size_t edits_between(std::string_view from, std::string_view to) {
  std::vector<std::size_t> edits(to.size() + 1);
  std::ranges::iota(edits, 0);
  for (const char letter : from) {
    std::size_t diagonal = edits[0]++;
    for (std::size_t at = 1; at <= to.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
      diagonal = edits[at];
      edits[at] = std::min({replaced, edits[at] + 1, edits[at - 1] + 1});
    }
  }
  return edits.back();
}

}  // namespace

Argument& Argument::required(bool holds) {
  is_required = holds;
  return *this;
}

Argument& Argument::letter(char letter) {
  short_name = letter;
  return *this;
}

Argument& Argument::comma_separated() {
  splits_at_commas = true;
  return *this;
}

Argument& Argument::path() {
  text = Text::kPath;
  return *this;
}

Argument& Argument::word_or_path() {
  text = Text::kWordOrPath;
  return *this;
}

Argument& Argument::path_or_pair() {
  may_be_pair = true;
  return path();
}

Argument& Argument::choices(std::vector<std::string> names) {
  allowed = std::move(names);
  return *this;
}

Argument& Argument::or_auto(bool& chosen) {
  automatic = &chosen;
  return *this;
}

bool Argument::is_list() const {
  return std::visit([]<class T>(T* /*field*/) { return kIsList<T>; }, field);
}

void Argument::assign(std::string_view value) {
  const auto drop_default = []<class T>(T* list) {
    if constexpr (kIsList<T>) list->clear();
  };
  if (!given) std::visit(drop_default, field);
  given = true;
  if (automatic != nullptr) {
    *automatic = value == "auto";
    if (*automatic) return;
  }
  while (splits_at_commas && value.contains(',')) {
    assign_item(*this, value.substr(0, value.find(',')));
    value.remove_prefix(value.find(',') + 1);
  }
  assign_item(*this, value);
}

std::vector<std::string> Argument::values() const {
  if (automatic != nullptr && *automatic) return {"auto"};
  std::vector<std::string> texts;
  std::visit([&](const auto* value) { append_text(*value, texts); }, field);
  if (!splits_at_commas || texts.empty()) return texts;
  return {fmt::to_string(fmt::join(texts, ","))};
}

Argument& Arguments::add(std::string_view name, Field field, std::string_view help) {
  all_.push_back({std::string(name), field, std::string(help)});
  return all_.back();
}

Argument& Arguments::output(std::string& field, std::string_view help) {
  return add("output", &field, help).letter('o').path().required();
}

Argument& Arguments::at(std::string_view name) {
  const auto distance = [&](const Argument& argument) { return edits_between(name, argument.name); };
  const auto nearest = std::ranges::min_element(all_, {}, distance);
  if (nearest == all_.end()) fail<UsageError>("unknown option '{}'", name);
  if (nearest->name != name)
    fail<UsageError>("unknown option '{}': the nearest is '{}'", name, nearest->name);
  return *nearest;
}

void Arguments::remove(std::string_view name) {
  std::erase_if(all_, [&](const Argument& argument) { return argument.name == name; });
}

std::vector<std::string> Arguments::words() const {
  std::vector<std::string> words;
  for (const Argument& argument : all_) {
    if (!argument.given) continue;
    for (const std::string& value : argument.values()) {
      if (argument.is_flag()) {
        words.push_back("--" + argument.name + (value == "true" ? "" : "=false"));
        continue;
      }
      if (!argument.is_operand) words.push_back("--" + argument.name);
      words.push_back(value);
    }
  }
  return words;
}

}  // namespace flatland::app
