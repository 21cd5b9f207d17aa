#include "layout/edge_table.hpp"

#include "core/random.hpp"
#include "layout/edge_attraction.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/instruction_sets.hpp"

namespace flatland {
using namespace testing;
namespace {

/// Some of the rows of a graph that has empty rows, short ones and hubs.
Graph uneven_graph(Range rows, Index all_rows) {
  Graph graph;
  for (Index row = rows.begin; row < rows.end; ++row) {
    const Random random = Random(1, "test").at(row);
    const Index degree = row % 97 == 5 ? 300 : random.below(60);
    for (Index at = 0; at < degree; ++at) {
      graph.columns.push_back(static_cast<Row>(random.at(2 * at).below(all_rows)));
      graph.values.push_back(static_cast<float>(random.at(2 * at + 1).uniform()));
    }
    graph.offsets.push_back(std::ssize(graph.columns));
  }
  return graph;
}

Matrix<float> plain_spring_forces(const Graph& graph, const Matrix<float>& map) {
  Matrix<float> forces(graph.rows(), map.cols(), 0.0F);
  for (Index row = 0; row < graph.rows(); ++row) {
    for (Index at = graph.offsets[row]; at < graph.offsets[row + 1]; ++at) {
      for (Index dim = 0; dim < map.cols(); ++dim)
        forces(row, dim) += graph.values[at] * (map(graph.columns[at], dim) - map(row, dim));
    }
  }
  return forces;
}

Matrix<float> spring_forces(const Matrix<float>& map, Range rows, Edges apart) {
  const EdgeTable edges(uneven_graph(rows, map.rows()), apart);
  const std::vector<float> strengths(kWindowRows, 1);
  Matrix<float> forces(rows.size(), map.cols(), 0.0F);
  for_windows(rows.size(), [&](Range window) {
    add_pair_forces({}, edges.pairs(map.view().slice(rows.begin, rows.size()), map, window), strengths.data(),
                    forces.view().slice(window.begin, window.size()));
  });
  return forces;
}

}  // namespace

TEST_CASE("a table of edges pulls as its graph does, with the same bits wherever the rows are cut") {
  const Matrix<float> map = noise(700, GENERATE(1, 2, 3, 6));
  const Edges apart = GENERATE(Edges::kAll, Edges::kHeavy);
  const Graph graph = uneven_graph({0, map.rows()}, map.rows());
  const Matrix<float> expected = plain_spring_forces(graph, map);
  on_each_instruction_set([&] {
    const Matrix<float> forces = spring_forces(map, {0, map.rows()}, apart);
    CHECK(squared_distance(forces.values(), expected.values()) < 1e-5);
    CHECK(spring_forces(map, {101, 650}, apart) == Matrix<float>(forces.view().slice(101, 549)));
  });
}

TEST_CASE("the heavy edges of a row are those from its mean up, but no fewer than six") {
  const std::vector<std::vector<float>> rows{{8, 1, 8, 1, 8, 1, 8, 1, 8, 1, 8, 1, 8},
                                             {0.1F, 90, 4, 4, 0.1F, 4, 4, 4},
                                             {9, 1, 1, 1},
                                             {0, 0, 0, 5, 0, 0, 0, 0},
                                             std::vector<float>(30, 0.1F),
                                             {}};
  const std::vector<float> heavy_weights{56, 110, 12, 5, 3, 0};
  const std::vector<float> gains{62 / 56.0F, 110.2F / 110, 1, 1, 1, 1};
  Graph graph;
  for (const std::vector<float>& weights : rows) {
    graph.values.insert(graph.values.end(), weights.begin(), weights.end());
    graph.offsets.push_back(std::ssize(graph.values));
  }
  graph.columns.assign(graph.values.size(), 0);
  const EdgeTable edges(graph, Edges::kHeavy);
  const Matrix<float> map = noise(graph.rows(), 2);
  std::vector<float> sums(rows.size(), 0);
  sum_pair_law({}, edges.pairs(map, map, {0, map.rows()}, Edges::kHeavy), sums.data());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    CHECK(sums[row] == Approx(heavy_weights[row]));
    CHECK(edges.heavy_gains()[row] == Approx(gains[row]));
  }
}

TEST_CASE("heavy edges pull for all in the first epochs, and the light ones join after") {
  Graph graph = graph_with_degrees(std::vector<Index>{8, 0, 0});
  graph.columns = {1, 2, 1, 1, 1, 2, 1, 1};
  graph.values = {3, 1, 3, 3, 3, 1, 3, 3};
  const Matrix<float> map(Buffer<float>{0, 0, 1, 0, 0, 1}, 3, 2);
  const Context context(Comm(MPI_COMM_SELF), {}, nullptr);
  const Ghosts ghosts(context.comm, Partition::even(3, 1), Exchange::kAllreduce, {});
  EdgeAttraction attraction(graph, {}, constant(2), 5);
  const auto first_force = [&](int number) {
    const Epoch epoch{context, ghosts, number, 3, {0, 3}, map, map};
    Matrix<float> forces(3, 2, 0.0F);
    attraction.prepare(epoch);
    attraction.add(epoch, {0, 3}, forces);
    return std::vector{forces(0, 0), forces(0, 1)};
  };
  CHECK(first_force(4) == std::vector<float>{40, 0});
  CHECK(first_force(5) == std::vector<float>{36, 4});
}

TEST_CASE("edges into a map that is too large for the cache pull like any others") {
  const Matrix<float> map = noise(1'100'000, 2);
  const Graph graph = uneven_graph({0, 40}, map.rows());
  const Matrix<float> forces = spring_forces(map, {0, 40}, Edges::kHeavy);
  CHECK(squared_distance(forces.values(), plain_spring_forces(graph, map).values()) < 1e-5);
}

}  // namespace flatland
