#include <algorithm>
#include <charconv>
#include <limits>
#include <numeric>

#include "core/fail.hpp"
#include "io/format.hpp"
#include "io/text/cells.hpp"
#include "io/text/text_file.hpp"
#include "io/values/labels.hpp"
#include "io/values/sparse.hpp"

// A network as LargeVis reads it: `source target weight` on each line. The weight may be left out.
namespace flatland::io {
namespace {

struct EdgeSyntax {
  char delimiter = kBlanks;
  std::size_t cells = 0;
  /// The offset of the header, if there is one.
  Index header = -1;
};

/// Most networks number their nodes, and a table finds a number much faster than a hash finds a text.
constexpr Row kNumberedNodes = Row{1} << 24;

struct EdgeBlock {
  /// The node's own number, or kNumberedNodes more than its place in `names`.
  Row end_at(const Cell& node) {
    Row number = 0;
    const char* last = std::to_address(node.raw.end());
    const auto parsed = std::from_chars(std::to_address(node.raw.begin()), last, number);
    const bool is_padded = node.raw.size() > 1 && node.raw[0] == '0';
    if (parsed.ec == std::errc() && parsed.ptr == last && !is_padded && number < kNumberedNodes) {
      numbers = std::max<Index>(numbers, number + 1);
      return number;
    }
    names.push_back(node.text());
    return kNumberedNodes + static_cast<Row>(names.size() - 1);
  }

  Buffer<Entry<float>> edges;
  Texts names;
  /// One more than the highest number.
  Index numbers = 0;
};

bool is_edge_comment(const TextRecord& record) {
  return record.text.starts_with('#') || record.text.starts_with('%');
}

EdgeSyntax find_edge_syntax(const TextFile& file, const InputOptions& options) {
  const auto first = std::ranges::find_if_not(file.head(), is_edge_comment);
  if (first == file.head().end()) fail("{} has no edges", file.name());
  EdgeSyntax syntax;
  for (const char delimiter : {',', ';', '\t'}) {
    if (first->text.contains(delimiter)) syntax.delimiter = delimiter;
  }
  const std::vector<Cell> cells = split_cells(first->text, syntax.delimiter, 4);
  if (cells.size() != 2 && cells.size() != 3) {
    fail("{}: line {} is not `source target` or `source target weight`", file.name(), first->start.line);
  }
  syntax.cells = cells.size();
  const std::string name = lowercase(cells[0].raw);
  const bool names_columns =
      name == "source" || name == "from" || (cells.size() == 3 && !cells[2].number('.'));
  if (options.header ? options.header == "yes" : names_columns) syntax.header = first->start.offset;
  return syntax;
}

EdgeBlock parse_edge_block(const std::string& file, const EdgeSyntax& syntax, RecordCursor& records) {
  EdgeBlock block;
  while (const std::optional<TextRecord> record = records.next()) {
    if (is_edge_comment(*record) || record->start.offset == syntax.header) continue;
    CellCursor cursor(record->text, syntax.delimiter);
    std::array<Cell, 3> cells;
    std::size_t count = 0;
    while (count < syntax.cells && !cursor.done()) cells.at(count++) = cursor.next();
    if (count < syntax.cells || !cursor.done() || cells[0].raw.empty() || cells[1].raw.empty()) {
      fail("{}: line {} must have {} cells, but is {}", file, record->start.line, syntax.cells,
           excerpt(record->text));
    }
    const double weight = count == 3 ? cells[2].number('.').value_or(-1) : 1;
    if (!(weight >= 0 && weight <= std::numeric_limits<float>::max())) {
      fail("{}: line {} has the weight {}, but it must be a finite number, 0 or more", file,
           record->start.line, excerpt(cells[2].raw));
    }
    block.edges.push_back({block.end_at(cells[0]), block.end_at(cells[1]), static_cast<float>(weight)});
  }
  return block;
}

/// Collective. The numbers that any rank has met as nodes, ascending.
std::vector<Row> numbered_nodes(const Comm& comm, const std::vector<EdgeBlock>& blocks) {
  Index numbers = 0;
  for (const EdgeBlock& block : blocks) numbers = std::max(numbers, block.numbers);
  Buffer<std::int32_t> met(comm.max(numbers), 0);
  for (const EdgeBlock& block : blocks) {
    for (const Entry<float>& edge : block.edges) {
      for (const Row end : {edge.row, edge.col}) {
        if (end < kNumberedNodes) met[end] = 1;
      }
    }
  }
  comm.reduce(std::span(met), Reduction::kMax);
  std::vector<Row> nodes;
  for (Row number = 0; number < met.size(); ++number) {
    if (met[number] != 0) nodes.push_back(number);
  }
  return nodes;
}

/// Collective. The same as encode_labels(), without its work where the texts are only the ascending numbers.
Labels encode_nodes(const Comm& comm, Texts listed, std::size_t numbered) {
  if (comm.any(listed.size() > numbered)) return encode_labels(comm, listed);
  Labels nodes{std::vector<std::int32_t>(numbered), std::move(listed)};
  std::ranges::iota(nodes.codes, 0);
  return nodes;
}

/// Collective. Returns all nodes' names in order, and turns the ends of the edges into places in that list.
Texts number_nodes(const Comm& comm, std::vector<EdgeBlock>& blocks) {
  const std::vector<Row> numbers = numbered_nodes(comm, blocks);
  Buffer<Row> listed_at(numbers.empty() ? 0 : numbers.back() + 1);
  Texts listed;
  listed.reserve(numbers.size());
  for (const Row number : numbers) {
    listed_at[number] = static_cast<Row>(listed.size());
    listed.push_back(std::to_string(number));
  }
  std::vector<Index> first_name;
  for (EdgeBlock& block : blocks) {
    first_name.push_back(std::ssize(listed));
    std::ranges::move(std::exchange(block.names, {}), std::back_inserter(listed));
  }
  Labels nodes = encode_nodes(comm, std::move(listed), numbers.size());
  for_blocks(std::ssize(blocks), 1, [&](Range block) {
    const auto node_at = [&](Row end) {
      return nodes
          .codes[end < kNumberedNodes ? listed_at[end] : first_name[block.begin] + end - kNumberedNodes];
    };
    for (Entry<float>& edge : blocks[block.begin].edges) {
      edge.row = node_at(edge.row);
      edge.col = node_at(edge.col);
    }
  });
  return std::move(nodes.names);
}

Contents read_edges(const Request& request) {
  request.refuse_names();
  if (request.options.columns || request.options.exclude)
    fail<UsageError>("a network has no columns to choose from");
  const Comm& comm = request.comm();
  const TextFile file(comm, request.location.file, false);
  const EdgeSyntax syntax = find_edge_syntax(file, request.options);
  const auto parse_block = [&](RecordCursor& records) {
    return parse_edge_block(file.name(), syntax, records);
  };
  std::vector<EdgeBlock> blocks = file.parse(file.head()[0].start, parse_block);
  const Texts nodes = number_nodes(comm, blocks);
  const Index count = std::ssize(nodes);
  SparseBuilder<float> builder(comm, count, count);
  blocks.resize(comm.max(Index{std::ssize(blocks)}));
  for (EdgeBlock& block : blocks) {
    std::erase_if(block.edges,
                  [](const Entry<float>& edge) { return edge.row == edge.col || edge.value == 0; });
    builder.add(std::move(block.edges));
  }

  SparseRows<float> network = builder.finish();
  if (!comm.any(!network.values.empty())) fail("{} has no edges", file.name());
  Contents contents{SparseRows<float>(network), std::move(network)};
  const Range own = Partition::even(count, comm.size())[comm.rank()];
  contents.row_names.assign(nodes.begin() + own.begin, nodes.begin() + own.end);
  return contents;
}

}  // namespace

Format edges_format() {
  return {"edges", {".edges", ".edgelist", "edges.txt"}, {}, read_edges};
}

}  // namespace flatland::io
