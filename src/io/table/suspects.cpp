#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "comm/rows.hpp"
#include "core/fail.hpp"
#include "io/table/doubts.hpp"

// Features whose values, all over the table, look like classes or identifiers.
namespace flatland::io {
namespace {

/// How often each value of a column occurs.
class Tally {
 public:
  void add(double value) {
    ++counts_[value];
    ++rows_;
  }

  Index distinct() const { return std::ssize(counts_); }
  bool is_all_distinct() const { return distinct() == rows_; }
  bool is_whole() const {
    return std::ranges::all_of(counts_,
                               [](const auto& entry) { return entry.first == std::trunc(entry.first); });
  }
  /// Classes come at least twice on average.
  bool repeats() const { return distinct() > 1 && 2 * distinct() <= rows_; }
  bool has_few_values() const { return repeats() && (distinct() <= kFewValues || counts_from_start()); }

  /// 0, 1, 2, ... in like numbers, which counts and pixels are not.
  bool has_even_codes() const {
    constexpr Index kWidestRatio = 4;
    const auto [rarest, commonest] = std::ranges::minmax_element(
        counts_, [](const auto& a, const auto& b) { return a.second < b.second; });
    return repeats() && counts_from_start() && commonest->second <= kWidestRatio * rarest->second;
  }

  /// Measurements in so narrow a range would all differ less than once in a thousand tables.
  bool avoids_repeats() const {
    constexpr double kExpectedRepeats = 7;
    return is_all_distinct() && static_cast<double>(rows_ * (rows_ - 1)) >= 2 * kExpectedRepeats * range();
  }

 private:
  static constexpr Index kFewValues = 20;

  double range() const { return counts_.rbegin()->first - counts_.begin()->first + 1; }
  /// From -1, 0 or 1. A sample may miss some rare ones.
  bool counts_from_start() const {
    return std::abs(counts_.begin()->first) <= 1 && static_cast<double>(distinct()) >= 0.9 * range();
  }

  std::map<double, Index> counts_;
  Index rows_ = 0;
};

/// One column in the sampled rows.
using Sampled = Buffer<double>;

Tally tally_of(const Sampled& values) {
  Tally tally;
  for (const double value : values) tally.add(value);
  return tally;
}

class SuspectJudge {
 public:
  SuspectJudge(const Request& request, const TableLayout& layout, const Features& features,
               const Contents& contents)
      : request_(request), layout_(layout), features_(features), contents_(contents) {
    constexpr Index kSampledRows = 4096;
    const Partition owners = request.comm().partition(contents.points.rows());
    const Range own = owners[request.comm().rank()];
    const std::vector<Row> sample = Random(0, "suspects").sample(owners.rows(), kSampledRows);
    for (const Row row : rows_within(sample, own)) rows_.push_back(row - own.begin);
  }

  void judge(Index column) const {
    constexpr Index kRowsToSeeNames = 20;
    const Sampled values = sample_feature(column);
    const Tally tally = tally_of(values);
    if (!tally.is_whole()) return;
    if (tally.avoids_repeats() ||
        (tally.is_all_distinct() && std::ssize(values) >= kRowsToSeeNames && is_named_apart(column))) {
      refuse_identifier(request_, layout_, column, "never repeats a value, and may be an identifier");
    }
    if (contents_.labels && among_fractions() && tally.repeats() && recodes_labels(values)) {
      fail(
          "{0}: {1} has one value for each label, and may be the labels again. Pass --exclude {2} if so, or "
          "name the features with --columns",
          request_.file(), layout_.describe(column), column + 1);
    }
    if (contents_.labels || request_.options.labels || !looks_like_classes(column, tally)) return;
    fail(
        "{0}: {1} has few values, all whole, and may hold the labels. Pass --labels {2} or --exclude {2} if "
        "so, or --labels none if it is a feature",
        request_.file(), layout_.describe(column), column + 1);
  }

 private:
  bool among_fractions() const { return 2 * features_.whole.size() <= features_.all.size(); }

  template <class Value>
  Sampled sample(Value value_in_row) const {
    std::vector<double> own;
    for (const Index row : rows_) own.push_back(value_in_row(row));
    return request_.comm().concatenate<double>(own);
  }

  Sampled sample_feature(Index column) const {
    const Index col = std::ranges::lower_bound(features_.all, column) - features_.all.begin();
    std::vector<double> values(contents_.points.cols());
    return sample([&](Index row) {
      contents_.points.copy_row(row, values);
      return values[col];
    });
  }

  bool recodes_labels(const Sampled& values) const {
    const Sampled labels = sample([&](Index row) {
      return static_cast<double>(hash_bytes(std::as_bytes(std::span(contents_.labels.value()[row]))));
    });
    std::set<std::pair<double, double>> pairs;
    for (std::size_t at = 0; at < values.size(); ++at) pairs.emplace(values[at], labels[at]);
    return std::ssize(pairs) == tally_of(values).distinct() &&
           std::ssize(pairs) == tally_of(labels).distinct();
  }

  bool looks_like_classes(Index column, const Tally& tally) const {
    if (column != features_.all.front() && column != features_.all.back()) return tally.has_even_codes();
    if (layout_.names.empty() && features_.whole.size() == 1) return tally.repeats();
    if (among_fractions() || is_named_apart(column)) return tally.has_few_values();
    return tally.has_even_codes() && has_no_like(column, tally);
  }

  /// The others are a numbered series, such as pixel0 to pixel783.
  bool is_named_apart(Index column) const {
    constexpr std::size_t kShortestSeries = 3;
    if (layout_.names.empty() || features_.all.size() <= kShortestSeries) return false;
    const auto stem = [&](Index named) {
      std::string name = layout_.names[named];
      std::erase_if(name, [](char character) { return character >= '0' && character <= '9'; });
      return name;
    };
    const std::string series = stem(features_.all[features_.all[1] == column ? 0 : 1]);
    return std::ranges::all_of(features_.all,
                               [&](Index other) { return (stem(other) == series) == (other != column); });
  }

  /// In a table of bits or of ratings, every column has even codes.
  bool has_no_like(Index column, const Tally& tally) const {
    std::size_t likes = 0;
    for (const Index other : features_.whole) {
      Tally head;
      for (const SampleRow& row : layout_.sample) head.add(any_number(row.cells[other]).value_or(0));
      likes += other != column && head.distinct() > 1 && head.distinct() <= tally.distinct() + 1 ? 1 : 0;
    }
    return 4 * likes < features_.all.size();
  }

  const Request& request_;
  const TableLayout& layout_;
  const Features& features_;
  const Contents& contents_;
  /// This rank's part of the sample.
  std::vector<Index> rows_;
};

}  // namespace

void check_body(const Request& request, const TableLayout& layout, const Features& features,
                const Contents& contents) {
  constexpr Index kRowsToSeeClasses = 10;
  if (features.whole.empty() || request.comm().sum(contents.points.rows()) < kRowsToSeeClasses) return;
  const SuspectJudge judge(request, layout, features, contents);
  for (const Index column : features.whole) {
    const bool is_outermost = column == features.all.front() || column == features.all.back();
    if (is_outermost || features.whole.size() == 1) judge.judge(column);
  }
}

}  // namespace flatland::io
