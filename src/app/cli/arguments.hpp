#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "flatland/buffer.hpp"

namespace flatland::app {

/// Where an argument's value goes. What lies there beforehand is the default.
using Field = std::variant<bool*, int*, Index*, std::uint64_t*, double*, std::string*, std::optional<int>*,
                           std::optional<double>*, std::optional<std::string>*, std::vector<std::string>*,
                           std::vector<int>*, std::vector<double>*>;

/// One option or operand. Its name is also its key in a job file.
struct Argument {
  enum class Text { kPlain, kPath, kWordOrPath };

  std::string name;
  Field field;
  std::string help;
  bool is_operand = false;
  bool is_required = false;
  bool splits_at_commas = false;
  bool may_be_pair = false;
  char short_name = 0;
  Text text = Text::kPlain;
  std::vector<std::string> allowed = {};
  bool* automatic = nullptr;
  /// Whether the user gave a value.
  bool given = false;

  Argument& required(bool holds = true);
  /// Adds a one-letter name, as in -o.
  Argument& letter(char letter);
  /// For a list: takes a,b,c as well as the option repeated.
  Argument& comma_separated();
  /// A file or folder, which in a job file is relative to that file.
  Argument& path();
  /// The same, but only where such a file exists: the value may also be a word, such as a column's name.
  Argument& word_or_path();
  /// A path, or two with a comma between them.
  Argument& path_or_pair();
  /// Refuses other values, and lists these in the help and the shell's completion.
  Argument& choices(std::vector<std::string> names);
  /// Also takes the word `auto`, which sets `chosen` and leaves the field alone.
  Argument& or_auto(bool& chosen);

  /// Parses one value into the field, or appends it to a list. Throws UsageError.
  void assign(std::string_view value);
  /// The field's values as text that assign() would take; none for an empty optional.
  std::vector<std::string> values() const;
  bool is_flag() const { return std::holds_alternative<bool*>(field); }
  bool is_list() const;
};

/// A command's one declaration of what it takes, for the command line, job files, help and completion.
///
///     arguments.operand("input", input_, "The points").path();
///     arguments.output(output_, "The map");
///     options_.visit(arguments);
///     arguments.at("perplexity").or_auto(automatic_perplexity_);
class Arguments {
 public:
  /// Declares --name. This is the visitor of an options struct's visit().
  template <class T>
  Argument& operator()(std::string_view name, T& field, std::string_view help) {
    return add(name, &field, help);
  }

  /// Declares the next operand, which is required. A list takes all that remain.
  template <class T>
  Argument& operand(std::string_view name, T& field, std::string_view help) {
    Argument& argument = add(name, &field, help).required();
    argument.is_operand = true;
    return argument;
  }

  /// Declares the required path -o, --output.
  Argument& output(std::string& field, std::string_view help);

  /// Throws UsageError, with the nearest name, if there is none.
  Argument& at(std::string_view name);
  /// Withdraws an option that a visit() declared and that this command does not take.
  void remove(std::string_view name);

  std::deque<Argument>& all() { return all_; }
  const std::deque<Argument>& all() const { return all_; }

  /// The given arguments as the words of a command line.
  std::vector<std::string> words() const;

 private:
  Argument& add(std::string_view name, Field field, std::string_view help);

  std::deque<Argument> all_;
};

}  // namespace flatland::app
