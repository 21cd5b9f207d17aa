#include "io/graph/check.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "comm/rows.hpp"
#include "core/fail.hpp"

namespace flatland::io {
namespace {

constexpr Index kGraphTrials = 256;
/// Chance gives 0.5, with a standard deviation of 0.03.
constexpr double kLeastShareNearer = 0.6;

/// The graph's metric is unknown, so three are tried: Euclidean, cosine, and one that ignores the columns'
/// units. Each value is positive if it finds `near` nearer to `row` than `far`.
std::array<double, 3> leads_of(std::span<const double> row, std::span<const double> near,
                               std::span<const double> far) {
  double squares = 0;
  double votes = 0;
  std::array<double, 2> products{};
  std::array<double, 2> norms{};
  for (std::size_t col = 0; col < row.size(); ++col) {
    const double to_near = std::abs(row[col] - near[col]);
    const double to_far = std::abs(row[col] - far[col]);
    squares += to_far * to_far - to_near * to_near;
    votes += (to_near < to_far ? 1 : 0) - (to_near > to_far ? 1 : 0);
    products = {products[0] + row[col] * near[col], products[1] + row[col] * far[col]};
    norms = {norms[0] + near[col] * near[col], norms[1] + far[col] * far[col]};
  }
  return {squares, products[0] * std::sqrt(norms[1]) - products[1] * std::sqrt(norms[0]), votes};
}

/// Collective. A few rows of the input, on every rank.
Matrix<double> share_points(const Comm& comm, const Points& points, Range own, std::span<const Row> rows) {
  Matrix<double> shared(std::ssize(rows), points.cols(), 0.0);
  for (Index at = 0; at < shared.rows(); ++at) {
    if (own.contains(rows[at])) points.copy_row(rows[at] - own.begin, shared.row(at));
  }
  comm.merge_disjoint(shared.values());
  return shared;
}

bool neighbors_are_near(const Comm& comm, const Neighbors& graph, const Input& input) {
  const Range own = Partition::even(input.rows, comm.size())[comm.rank()];
  const Random random(0, "graph check");
  const std::vector<Row> rows = random.sample(input.rows, kGraphTrials);
  const Matrix<Row> neighbors = share_rows<Row>(comm, graph.indices, own, rows);
  std::array<double, 3> wins{};
  for (Index trial = 0; trial < kGraphTrials; ++trial) {
    const std::array three{rows[trial], neighbors(trial, 0),
                           static_cast<Row>(random.at(trial).below(input.rows))};
    const Matrix<double> values = share_points(comm, input.points, own, three);
    const std::array<double, 3> leads = leads_of(values.row(0), values.row(1), values.row(2));
    for (std::size_t metric = 0; metric < leads.size(); ++metric) {
      wins.at(metric) += leads.at(metric) > 0 ? 1 : (leads.at(metric) < 0 ? 0 : 0.5);
    }
  }
  return std::ranges::max(wins) >= kLeastShareNearer * kGraphTrials;
}

}  // namespace

void check_graph(const Context& context, std::string_view name, const Neighbors& graph,
                 const std::optional<std::string>& recorded_checksum, const Input& input) {
  const Index rows = context.comm.sum(graph.indices.rows());
  if (rows != input.rows)
    fail("the graph {} has {} rows, but {} has {}", name, rows, input.source, input.rows);
  if (recorded_checksum == input.checksum) return;
  if (recorded_checksum) {
    fail("the graph {} was made from other points than {}: their checksums differ", name, input.source);
  }
  if (input.network || rows < kGraphTrials || neighbors_are_near(context.comm, graph, input)) return;
  fail(
      "the graph {} does not fit {}: its neighbours are no nearer than random rows. Are the rows in another "
      "order?",
      name, input.source);
}

}  // namespace flatland::io
