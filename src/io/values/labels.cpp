#include "io/values/labels.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "core/fail.hpp"
#include "io/text/cells.hpp"

namespace flatland::io {
namespace {

using SortKey = std::pair<double, std::string>;

SortKey sort_key(std::string name) {
  const std::optional<double> number = parse_number(name);
  return {number && std::isfinite(*number) ? *number : std::numeric_limits<double>::infinity(),
          std::move(name)};
}

bool is_whole_number(double number) {
  return std::abs(number) < 0x1p63 && number == std::trunc(number);
}

}  // namespace

Labels encode_labels(const Comm& comm, const Texts& texts) {
  Labels labels;
  Texts distinct;
  std::unordered_map<std::string_view, std::int32_t> places;
  labels.codes.reserve(texts.size());
  for (const std::string& text : texts) {
    const auto [place, is_new] = places.try_emplace(text, static_cast<std::int32_t>(distinct.size()));
    if (is_new) distinct.push_back(text);
    labels.codes.push_back(place->second);
  }

  std::vector<SortKey> keys;
  for (std::string& name : concatenate(comm, distinct)) {
    if (!name.empty()) keys.push_back(sort_key(std::move(name)));
  }
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  if (keys.empty()) return {};

  std::vector<std::int32_t> final_codes(distinct.size(), Labels::kMissing);
  for (SortKey& key : keys) {
    const auto place = places.find(key.second);
    if (place != places.end()) final_codes[place->second] = static_cast<std::int32_t>(labels.names.size());
    labels.names.push_back(std::move(key.second));
  }
  for (std::int32_t& code : labels.codes) code = final_codes[code];
  return labels;
}

Texts texts_of(const Labels& labels) {
  Texts texts(labels.codes.size());
  for (std::size_t row = 0; row < texts.size(); ++row) {
    if (labels.codes[row] != Labels::kMissing) texts[row] = labels.names[labels.codes[row]];
  }
  return texts;
}

std::string text_of(double number) {
  if (std::isnan(number)) return {};
  if (is_whole_number(number)) return std::to_string(static_cast<std::int64_t>(number));
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

Texts texts_of(const Points& numbers, const std::string& place) {
  if (numbers.cols() != 1)
    fail("{} has {} columns, where one value for each row is needed", place, numbers.cols());
  Texts texts(numbers.rows());
  for_rows(numbers.rows(), [&](Index row) {
    double number = 0;
    numbers.copy_row(row, {&number, 1});
    texts[row] = text_of(number);
  });
  return texts;
}

void respell_whole_numbers(const Comm& comm, Texts& texts) {
  const auto is_whole_float = [](const std::string& text) {
    const std::optional<double> number = text.contains('.') ? parse_number(text) : std::nullopt;
    return text.empty() || (number && is_whole_number(*number));
  };
  if (comm.any(!std::ranges::all_of(texts, is_whole_float))) return;
  for (std::string& text : texts) {
    if (const std::optional<double> number = parse_number(text)) text = text_of(*number);
  }
}

}  // namespace flatland::io
