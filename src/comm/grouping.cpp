#include "comm/grouping.hpp"

namespace flatland {
namespace {

struct KeyedItem {
  Row key;
  Row item;
};

Buffer<KeyedItem> send_to_owners(const Comm& comm, const Partition& key_owners, MatrixView<const Row> keys) {
  const Index first_item = comm.partition(keys.rows())[comm.rank()].begin;
  std::vector<std::vector<KeyedItem>> leaving(comm.size());
  for (Index at = 0; at < keys.rows(); ++at) {
    for (const Row key : keys.row(at))
      leaving[key_owners.owner(key)].push_back({key, static_cast<Row>(first_item + at)});
  }
  return comm.all_to_all(leaving);
}

}  // namespace

Grouped group_by_key(const Comm& comm, const Partition& key_owners, MatrixView<const Row> keys) {
  const Range own = key_owners[comm.rank()];
  const Buffer<KeyedItem> arrived = send_to_owners(comm, key_owners, keys);
  std::vector<Index> counts(own.size(), 0);
  for (const KeyedItem& each : arrived) ++counts[each.key - own.begin];
  Grouped grouped{Buffer<Row>(arrived.size()), Partition::of_sizes(counts)};
  for (const KeyedItem& each : arrived) {
    const Index key = each.key - own.begin;
    grouped.items[grouped.places[key].end - counts[key]--] = each.item;
  }
  return grouped;
}

}  // namespace flatland
