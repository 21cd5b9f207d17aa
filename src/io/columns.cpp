#include "io/columns.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "core/fail.hpp"
#include "io/text/cells.hpp"
#include "io/values/labels.hpp"

namespace flatland::io {
namespace {

std::optional<double> parse_with_either_mark(std::string_view text) {
  return parse_number(text, own_decimal_mark(text));
}

Column read_one_column(const Request& request) {
  const Format& format = format_of(request);
  if (format.read_column != nullptr) return format.read_column(request);
  return {texts_of(format.read(request).points, request.file())};
}

/// A list of words does not show whether its first is a header, but the number of rows does.
Column read_expected_column(Request request, Index rows) {
  Column column = read_one_column(request);
  if (request.comm().sum(Index{std::ssize(column.values)}) != rows - 1 || !column.header_is_guessed)
    return column;
  request.options.header = "no";
  return read_one_column(request);
}

void check_length(const Comm& comm, const Texts& values, std::string_view name, Index rows) {
  const Index found = comm.sum(Index{std::ssize(values)});
  if (found != rows) fail("{} has {} values, but there are {} points", name, found, rows);
}

/// Collective. False for no names, and for the row numbers that pandas and R write in their place.
bool are_real_names(const Comm& comm, const Texts& names) {
  const Index first = comm.partition(std::ssize(names))[comm.rank()].begin;
  const auto count_from = [&](Index start) {
    bool differs = false;
    for (Index row = 0; row < std::ssize(names) && !differs; ++row) {
      differs = names[row] != std::to_string(start + first + row);
    }
    return !comm.any(differs);
  };
  return !count_from(0) && !count_from(1);
}

Texts match_by_name(const Comm& comm, const Column& column, const Input& input, std::string_view name) {
  const Texts names = concatenate(comm, column.row_names);
  const Texts values = concatenate(comm, column.values);
  Texts matched;
  comm.together([&] {
    std::unordered_map<std::string_view, std::size_t> places;
    for (std::size_t at = 0; at < names.size(); ++at) {
      if (values[places.try_emplace(names[at], at).first->second] == values[at]) continue;
      fail("{} gives the row {} two different labels", name, excerpt(names[at]));
    }
    for (const std::string& row : input.row_names) {
      const auto place = places.find(row);
      if (place == places.end() && !input.network) {
        fail("{} names its rows, but has none named {}, which {} has", name, excerpt(row), input.source);
      }
      matched.push_back(place == places.end() ? "" : values[place->second]);
    }
  });
  return matched;
}

}  // namespace

Texts read_texts(const Context& context, std::string_view name, Index rows, std::string_view beside) {
  Location location = Location::parse(name);
  if (!names_a_file(name) && !beside.empty()) {
    location = {Location::parse(beside).file, fmt::format("{}{}", name.starts_with('/') ? "" : "/", name)};
  }
  Column column = read_expected_column({context, location}, rows);
  check_length(context.comm, column.values, location.text(), rows);
  return std::move(column.values);
}

Texts read_label_file(const Context& context, std::string_view name, const Input& input) {
  const Comm& comm = context.comm;
  Request request{context, Location::parse(name)};
  // Each line is a node and its label. A header there names no node, and does no harm.
  if (input.network && request.location.path.empty()) request.options = {.row_names = "1", .header = "no"};
  Column column = read_expected_column(request, input.rows);
  const bool both_named =
      input.network ? comm.any(!column.row_names.empty())
                    : are_real_names(comm, column.row_names) && are_real_names(comm, input.row_names);
  if (both_named && comm.any(column.row_names != input.row_names))
    return match_by_name(comm, column, input, name);
  check_length(comm, column.values, name, input.rows);
  return std::move(column.values);
}

Labels read_labels(const Context& context, std::string_view name, Index rows) {
  return encode_labels(context.comm, read_texts(context, name, rows));
}

bool holds_numbers(const Comm& comm, const Texts& texts) {
  const auto is_number = [](const std::string& text) { return parse_with_either_mark(text).has_value(); };
  return comm.any(std::ranges::any_of(texts, is_number));
}

Matrix<double> as_numbers(const Comm& comm, const Texts& texts, std::string_view name) {
  const Index first = comm.partition(std::ssize(texts))[comm.rank()].begin;
  Matrix<double> numbers(std::ssize(texts), 1, std::numeric_limits<double>::quiet_NaN());
  comm.together([&] {
    for (Index row = 0; row < numbers.rows(); ++row) {
      if (texts[row].empty()) continue;
      const std::optional<double> number = parse_with_either_mark(texts[row]);
      if (!number) {
        fail("{}: row {} holds {}, which is not a number", name, first + row + 1, excerpt(texts[row]));
      }
      numbers(row, 0) = *number;
    }
  });
  return numbers;
}

}  // namespace flatland::io
