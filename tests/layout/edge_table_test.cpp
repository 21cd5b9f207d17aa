#include "layout/edge_table.hpp"

#include "core/random.hpp"
#include "layout/objective.hpp"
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

Matrix<float> spring_forces(const Matrix<float>& map, Range rows) {
  const EdgeTable edges(uneven_graph(rows, map.rows()));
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
  const Graph graph = uneven_graph({0, map.rows()}, map.rows());
  Matrix<float> expected(map.rows(), map.cols(), 0.0F);
  for (Index row = 0; row < map.rows(); ++row) {
    for (Index at = graph.offsets[row]; at < graph.offsets[row + 1]; ++at) {
      for (Index dim = 0; dim < map.cols(); ++dim)
        expected(row, dim) += graph.values[at] * (map(graph.columns[at], dim) - map(row, dim));
    }
  }
  on_each_instruction_set([&] {
    const Matrix<float> forces = spring_forces(map, {0, map.rows()});
    CHECK(squared_distance(forces.values(), expected.values()) < 1e-5);
    CHECK(spring_forces(map, {101, 650}) == Matrix<float>(forces.view().slice(101, 549)));
  });
}

}  // namespace flatland
