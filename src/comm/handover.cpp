#include "comm/handover.hpp"

#include <algorithm>

#include "core/transfers.hpp"

namespace flatland {
namespace {

/// For each rank, the rows that this one gives to it, numbered from the first that it gives.
std::vector<std::vector<Row>> rows_to_give(const Comm& comm, RaceResult result, Index most) {
  const Partition all_left = comm.partition(result.left.size());
  // Ranks that have done nothing yet count as equally quick.
  const Partition paces = comm.partition(result.rows_done + 1);
  std::vector<Index> surpluses(comm.size());
  for (int rank = 0; rank < comm.size(); ++rank) {
    const Index due = all_left.rows() * paces[rank].size() / paces.rows();
    surpluses[rank] = std::clamp(all_left[rank].size() - due, -most, most);
  }
  const Transfers transfers(surpluses);
  std::vector<std::vector<Row>> lists(comm.size());
  Row next = 0;
  for (int rank = 0; rank < comm.size(); ++rank) {
    const Index count = transfers.between(comm.rank(), rank).size();
    if (count < Handover::kFewestRows) continue;
    while (std::ssize(lists[rank]) < count) lists[rank].push_back(next++);
  }
  return lists;
}

}  // namespace

RaceResult race(const Context& context, Range rows, Index piece_rows,
                const std::function<void(Range)>& work) {
  if (!context.evens_out) {
    for_pieces(rows, piece_rows, work);
    return {rows.size(), {rows.end, rows.end}};
  }
  Range left = rows;
  context.comm.repeat_until_one_ends([&] {
    const Range piece{left.begin, std::min(left.begin + piece_rows, left.end)};
    if (piece.size() > 0) work(piece);
    left.begin = piece.end;
    return left.size() > 0;
  });
  return {left.begin - rows.begin, left};
}

Index Handover::most_rows(const Comm& comm, Index own_rows) {
  return comm.sum(own_rows) / (kPartsOfShare * comm.size());
}

Handover::Handover(const Comm& comm, RaceResult result, Index most)
    : left_(result.left), errand_(comm, rows_to_give(comm, result, most)) {}

}  // namespace flatland
