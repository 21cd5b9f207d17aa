#include "comm/rows.hpp"

#include <numeric>

namespace flatland {

RowRoute::RowRoute(const Comm& comm, const Partition& owners, std::span<const Row> rows)
    : comm_(comm), owned_rows_(owners[comm.rank()].size()) {
  const Range own = owners[comm.rank()];
  std::vector<std::vector<Row>> places_by_owner(comm.size());
  for (Row place = 0; place < rows.size(); ++place) {
    if (own.contains(rows[place])) {
      local_.listed.push_back(place);
      local_.owned.push_back(static_cast<Row>(rows[place] - own.begin));
    } else {
      places_by_owner[owners.owner(rows[place])].push_back(place);
    }
  }

  std::vector<Index> sizes;
  Buffer<Row> wanted;
  for (int owner = 0; owner < comm.size(); ++owner) {
    sizes.push_back(std::ssize(places_by_owner[owner]));
    for (const Row place : places_by_owner[owner]) {
      remote_.listed.push_back(place);
      wanted.push_back(static_cast<Row>(rows[place] - owners[owner].begin));
    }
  }
  asked_ = Partition::of_sizes(sizes);
  served_ = comm.transpose(asked_);
  remote_.owned.resize(served_.rows());
  comm.all_to_all(wanted.data(), asked_, remote_.owned.data(), served_);
}

Buffer<Row> RowRoute::readers() const {
  Buffer<Row> counts(owned_rows_, 0);
  for (const Row row : remote_.owned) ++counts[row];
  return counts;
}

bool RowRoute::are_consecutive(std::span<const Row> places) {
  const auto has_gap = [](Row place, Row next) { return next != place + 1; };
  return !places.empty() && std::ranges::adjacent_find(places, has_gap) == places.end();
}

Buffer<Row> numbers_of(Range rows) {
  Buffer<Row> numbers(rows.size());
  std::ranges::iota(numbers, static_cast<Row>(rows.begin));
  return numbers;
}

std::span<const Row> rows_within(std::span<const Row> rows, Range own) {
  return {std::lower_bound(rows.begin(), rows.end(), own.begin),
          std::lower_bound(rows.begin(), rows.end(), own.end)};
}

}  // namespace flatland
