#include "graph/symmetrize.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>

#include "core/parallel.hpp"
#include "kernels/select.hpp"

namespace flatland {
namespace {

struct Edge {
  Row from;
  Row to;
  float weight;
};

/// An edge of a known row, in a form that sorts by column. The last bit keeps its two directions distinct.
using EdgeKey = std::uint64_t;

EdgeKey edge_key(Row column, float weight, bool reversed) {
  return EdgeKey{column} << 32 | std::bit_cast<std::uint32_t>(weight) << 1 | (reversed ? 1 : 0);
}

Row column_of(EdgeKey key) {
  return static_cast<Row>(key >> 32);
}

float weight_of(EdgeKey key) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(key) >> 1);
}

/// The edges of other ranks that end at this rank's rows.
Buffer<Edge> arriving_edges(const Comm& comm, const Partition& owners, const Graph& directed) {
  if (comm.size() == 1) return {};
  const Range own = owners[comm.rank()];
  std::vector<std::vector<Edge>> leaving(comm.size());
  for (Index row = 0; row < directed.rows(); ++row) {
    for (Index at = directed.offsets[row]; at < directed.offsets[row + 1]; ++at) {
      const Row to = directed.columns[at];
      if (!own.contains(to))
        leaving[owners.owner(to)].push_back({static_cast<Row>(own.begin + row), to, directed.values[at]});
    }
  }
  return comm.all_to_all(leaving);
}

/// Each row's edges of both directions, in no order.
struct EdgeLists {
  Buffer<Index> offsets;
  Buffer<EdgeKey> keys;

  std::span<EdgeKey> of(Index row) {
    return std::span(keys).subspan(offsets[row], offsets[row + 1] - offsets[row]);
  }
};

/// Calls visitor(edge, place) on all threads for each edge that ends at one of the rows `own`. The places of
/// a row's edges count on from its entry in `counts`.
template <class Visitor>
void number_incoming(const Graph& directed, Range own, std::span<const Edge> arriving, Buffer<Row>& counts,
                     Visitor visitor) {
  const auto for_edges = [&](Range rows, auto work) {
    for (Index row = rows.begin; row < rows.end; ++row) {
      for (Index at = directed.offsets[row]; at < directed.offsets[row + 1]; ++at)
        work(Edge{static_cast<Row>(own.begin + row), directed.columns[at], directed.values[at]});
    }
  };
  const auto visit_shared = [&](const Edge& edge) {
    visitor(edge, std::atomic_ref(counts[edge.to - own.begin]).fetch_add(1, std::memory_order_relaxed));
  };
  // Most edges stay within a thread's share of the rows, and need no atomic count.
  const Index share = std::max<Index>(1, divide_up(own.size(), thread_count()));
  for_blocks(own.size(), share, [&](Range rows) {
    for_edges(rows, [&](const Edge& edge) {
      if (rows.contains(edge.to - own.begin)) visitor(edge, counts[edge.to - own.begin]++);
    });
  });
  if (share < own.size()) {
    for_blocks(own.size(), share, [&](Range rows) {
      for_edges(rows, [&](const Edge& edge) {
        if (!rows.contains(edge.to - own.begin) && own.contains(edge.to)) visit_shared(edge);
      });
    });
  }
  for_rows(std::ssize(arriving), [&](Index at) { visit_shared(arriving[at]); });
}

EdgeLists list_both_directions(const Graph& directed, Range own, std::span<const Edge> arriving) {
  Buffer<Row> incoming(own.size(), 0);
  number_incoming(directed, own, arriving, incoming, [](const Edge& /*edge*/, Row /*place*/) {});

  EdgeLists lists{Buffer<Index>(own.size() + 1, 0), {}};
  for (Index row = 0; row < own.size(); ++row) {
    lists.offsets[row + 1] =
        lists.offsets[row] + edges_of(directed, row).size() + std::exchange(incoming[row], 0);
  }
  lists.keys.resize(lists.offsets.back());
  for_rows(own.size(), [&](Index row) {
    EdgeKey* key = lists.of(row).data();
    for (Index at = directed.offsets[row]; at < directed.offsets[row + 1]; ++at) {
      *key++ = edge_key(directed.columns[at], directed.values[at], false);
    }
  });
  number_incoming(directed, own, arriving, incoming, [&](const Edge& edge, Row place) {
    lists.keys[lists.offsets[edge.to - own.begin + 1] - 1 - place] = edge_key(edge.from, edge.weight, true);
  });
  return lists;
}

float combined(Combine combine, float a, float b) {
  if (combine == Combine::kMean) return (a + b) / 2;
  return combine == Combine::kFuzzyUnion ? a + b - a * b : std::max(a, b);
}

/// Leaves one key for each column at the front, and returns their number.
Index combine_directions(std::span<EdgeKey> keys, Index self, Combine combine, Buffer<EdgeKey>& sorted) {
  sorted.resize(keys.size() + 1);
  kernels::sort_distinct(keys, sorted.data());
  sorted.back() = ~EdgeKey{0};
  Index count = 0;
  for (std::size_t at = 0; at < keys.size();) {
    const Row column = column_of(sorted[at]);
    const bool mutual = column_of(sorted[at + 1]) == column;
    const float a = weight_of(sorted[at]);
    const float b = weight_of(mutual ? sorted[at + 1] : 0);
    keys[count] = edge_key(column, combined(combine, a, b), false);
    count += column != self ? 1 : 0;
    at += mutual ? 2 : 1;
  }
  return count;
}

}  // namespace

Graph symmetrize(const Comm& comm, const Partition& owners, Graph directed, Combine combine) {
  const Range own = owners[comm.rank()];
  EdgeLists lists = list_both_directions(directed, own, arriving_edges(comm, owners, directed));
  directed = {};

  Buffer<Index> degrees(own.size());
  PerThread<Buffer<EdgeKey>> sorted;
  for_rows(own.size(), [&](Index row) {
    degrees[row] = combine_directions(lists.of(row), own.begin + row, combine, sorted.local());
  });
  Graph graph = graph_with_degrees(degrees);
  for_rows(own.size(), [&](Index row) {
    const auto keys = lists.of(row).first(degrees[row]);
    std::ranges::transform(keys, graph.columns.begin() + graph.offsets[row], column_of);
    std::ranges::transform(keys, graph.values.begin() + graph.offsets[row], weight_of);
  });
  return graph;
}

}  // namespace flatland
