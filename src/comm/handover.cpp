#include "comm/handover.hpp"

#include <algorithm>

#include "core/transfers.hpp"

namespace flatland {
namespace {

/// For each rank, the rows that this one gives to it, numbered from the first that it gives.
std::vector<std::vector<Row>> rows_to_give(const Comm& comm, Index left, Index most) {
  const Partition all_left = comm.partition(left);
  const Index mean = all_left.rows() / comm.size();
  std::vector<Index> surpluses(comm.size());
  for (int rank = 0; rank < comm.size(); ++rank)
    surpluses[rank] = std::clamp(all_left[rank].size() - mean, -most, most);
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

Range race(const Context& context, Range rows, Index piece_rows, const std::function<void(Range)>& work) {
  if (!context.evens_out) {
    for_pieces(rows, piece_rows, work);
    return {rows.end, rows.end};
  }
  context.comm.repeat_until_one_ends([&] {
    const Range piece{rows.begin, std::min(rows.begin + piece_rows, rows.end)};
    if (piece.size() > 0) work(piece);
    rows.begin = piece.end;
    return rows.size() > 0;
  });
  return rows;
}

Index Handover::most_rows(const Comm& comm, Index own_rows) {
  return comm.sum(own_rows) / (Index{8} * comm.size());
}

Handover::Handover(const Comm& comm, Range left, Index most)
    : left_(left), errand_(comm, rows_to_give(comm, left.size(), most)) {}

}  // namespace flatland
