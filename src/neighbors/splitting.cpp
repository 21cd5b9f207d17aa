#include "neighbors/splitting.hpp"

#include <algorithm>
#include <array>

#include "comm/rows.hpp"
#include "kernels/distances.hpp"

namespace flatland {
namespace {

/// Puts the members that are nearer to the first pole first, and returns their number.
Index sort_by_pole(MatrixView<const float> rows, const Matrix<float>& poles, std::span<Row> members) {
  const auto nearer_first = [&](Row row) {
    std::array<float, 2> gaps{};
    distances(kernels::Distance::kSquaredEuclidean, rows.row(row), poles, std::array<Row, 2>{0, 1},
              gaps.data());
    return gaps[0] < gaps[1];
  };
  return std::stable_partition(members.begin(), members.end(), nearer_first) - members.begin();
}

/// Two-means on a sample of the members.
Matrix<float> find_poles(MatrixView<const float> rows, std::span<const Row> members) {
  constexpr int kRounds = 2;
  constexpr Index kLargestSample = 256;
  std::vector<Row> sample;
  const Index step = divide_up(std::ssize(members), kLargestSample);
  for (Index at = 0; at < std::ssize(members); at += step) sample.push_back(members[at]);
  Matrix<float> poles(2, rows.cols());
  std::ranges::copy(rows.row(sample.front()), poles.row(0).begin());
  std::ranges::copy(rows.row(sample.back()), poles.row(1).begin());
  for (int round = 0; round < kRounds; ++round) {
    const Index side = sort_by_pole(rows, poles, sample);
    if (side == 0 || side == std::ssize(sample)) break;
    write_mean(rows, std::span(sample).first(side), poles.row(0));
    write_mean(rows, std::span(sample).subspan(side), poles.row(1));
  }
  return poles;
}

}  // namespace

Index split_in_two(MatrixView<const float> rows, std::span<Row> members) {
  const Index side = sort_by_pole(rows, find_poles(rows, members), members);
  if (side == 0 || side == std::ssize(members)) return std::ssize(members) / 2;
  // Peeling off outliers one at a time would take quadratic time.
  const Index least = std::ssize(members) / 32;
  return std::clamp(side, least, std::ssize(members) - least);
}

void write_mean(MatrixView<const float> rows, std::span<const Row> chosen, std::span<float> mean) {
  // Differences from one of the rows are small enough for sums of floats.
  const std::span<const float> first = rows.row(chosen.front());
  std::ranges::fill(mean, 0.0F);
  for (const Row row : chosen.subspan(1)) {
    const float* values = rows.row(row).data();
    for (Index col = 0; col < rows.cols(); ++col) mean[col] += values[col] - first[col];
  }
  const float share = 1 / static_cast<float>(chosen.size());
  for (Index col = 0; col < rows.cols(); ++col) mean[col] = first[col] + share * mean[col];
}

SplitOrder order_by_splitting(MatrixView<const float> rows, const Partition& first_parts,
                              Index largest_group) {
  constexpr Index kLargestUnsplit = 4;
  Buffer<Row> order = numbers_of({0, rows.rows()});
  // At each group's first place.
  std::vector<Index> group_sizes(rows.rows(), 0);
  std::vector<Range> parts;
  const auto add_part = [&](Range part, bool is_in_group) {
    if (!is_in_group && part.size() > 0 && part.size() <= largest_group)
      group_sizes[part.begin] = part.size();
    if (part.size() > kLargestUnsplit) parts.push_back(part);
  };
  for (Index part = 0; part < first_parts.parts(); ++part) add_part(first_parts[part], false);
  while (!parts.empty()) {
    const std::vector<Range> wholes = std::exchange(parts, {});
    std::vector<Index> cuts(wholes.size());
    for_blocks(std::ssize(wholes), 1, [&](Range at) {
      const Range whole = wholes[at.begin];
      cuts[at.begin] = whole.begin + split_in_two(rows, std::span(order).subspan(whole.begin, whole.size()));
    });
    for (std::size_t at = 0; at < wholes.size(); ++at) {
      add_part({wholes[at].begin, cuts[at]}, wholes[at].size() <= largest_group);
      add_part({cuts[at], wholes[at].end}, wholes[at].size() <= largest_group);
    }
  }
  std::erase(group_sizes, 0);
  return {std::move(order), Partition::of_sizes(group_sizes)};
}

}  // namespace flatland
