#include <cmath>

#include "layout/grid_bricks.hpp"
#include "layout/pool.hpp"
#include "layout/student_repulsion.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/ranks.hpp"

namespace flatland {
using namespace testing;
namespace {

/// The mean of the term's forces over some epochs.
Matrix<float> forces_of(const Comm& comm, ForceTerm& term, const Matrix<float>& map, int epochs = 1) {
  const Context context(comm, {.threads = 1 + comm.size() % 2});
  const Matrix<float> own = share_of(comm, map);
  const Ghosts ghosts(comm, comm.partition(own.rows()), Exchange::kAllreduce, {});
  Matrix<float> forces(own.rows(), own.cols(), 0.0F);
  for (int number = 0; number < epochs; ++number) {
    const Epoch epoch{context, ghosts, number, map.rows(), share_of(comm, map.rows()), own, map};
    term.prepare(epoch);
    for_windows(own.rows(),
                [&](Range rows) { term.add(epoch, rows, forces.view().slice(rows.begin, rows.size())); });
  }
  for (float& force : forces.values()) force /= static_cast<float>(epochs);
  return whole(comm, forces);
}

Matrix<float> all_pairs_repulsion(const Matrix<float>& map, double dof) {
  Matrix<double> sums(map.rows(), map.cols(), 0.0);
  double total = 0;
  for (Index i = 0; i < map.rows(); ++i) {
    for (Index j = 0; j < map.rows(); ++j) {
      const double base = 1 + squared_distance(map.row(i), map.row(j)) / dof;
      const double q = i == j ? 0 : std::pow(base, -dof);
      total += q;
      for (Index dim = 0; dim < map.cols(); ++dim) sums(i, dim) += q / base * (map(i, dim) - map(j, dim));
    }
  }
  Matrix<float> forces(map.rows(), map.cols());
  for (Index at = 0; at < map.size(); ++at)
    forces.data()[at] = static_cast<float>(sums.data()[at] * map.rows() / total);
  return forces;
}

double relative_error(const Matrix<float>& found, const Matrix<float>& expected) {
  const Matrix<float> zeros(expected.rows(), expected.cols(), 0.0F);
  return std::sqrt(squared_distance(found.values(), expected.values()) /
                   squared_distance(expected.values(), zeros.values()));
}

}  // namespace

TEST_CASE("t-SNE's repulsion agrees with the sum over all pairs") {
  const Index dims = GENERATE(1, 2, 3);
  const double dof = GENERATE(1.0, 0.5, 4.0);
  Matrix<float> map = blobs(700, dims, 5);
  if (dims == 3) std::ranges::transform(map.values(), map.data(), [](float value) { return value / 2; });
  const Matrix<float> expected = all_pairs_repulsion(map, dof);
  const Comm alone(MPI_COMM_SELF);
  on_each_instruction_set([&] {
    CAPTURE(dims, dof);
    CHECK(relative_error(forces_of(alone, *exact_student_repulsion(dof), map), expected) < 2e-3);
    CHECK(relative_error(forces_of(alone, *grid_student_repulsion(dof), map), expected) < 0.02);
  });
}

TEST_CASE("the grid gives the same bits on any ranks, and stays small beside a far point", "[ranks]") {
  Matrix<float> map = blobs(3000, 2, 5);
  map(7, 0) = GENERATE(0.0F, 1e7F);
  const Matrix<float> alone = forces_of(Comm(MPI_COMM_SELF), *grid_student_repulsion(1), map);
  CHECK(std::ranges::all_of(alone.values(), [](float force) { return std::isfinite(force); }));
  on_each_rank_count(
      [&](const Comm& comm) { CHECK(forces_of(comm, *grid_student_repulsion(1), map) == alone); });
}

TEST_CASE("a grid that is cut into bricks gives the bits of a whole one", "[ranks]") {
  // Wide enough that the first two levels are cut, in maps that are square, long or flat.
  const auto widths =
      GENERATE(std::vector<float>{2000}, std::vector<float>{30, 30}, std::vector<float>{900, 0.5},
               std::vector<float>{2, 400}, std::vector<float>{6, 6, 6}, std::vector<float>{20, 0.1, 20});
  Matrix<float> map = noise(2000, std::ssize(widths));
  for (Index at = 0; at < map.size(); ++at) map.data()[at] *= widths[at % map.cols()];
  const Matrix<float> alone = forces_of(Comm(MPI_COMM_SELF), *grid_student_repulsion(1), map);
  on_each_rank_count([&](const Comm& comm) {
    CAPTURE(widths, comm.size());
    CHECK(forces_of(comm, *grid_student_repulsion(1), map) == alone);
  });
}

TEST_CASE("bricks cover a grid once, and are found by what their windows meet") {
  const int ranks = GENERATE(1, 7, 16, 200);
  const GridVector nodes = GENERATE(GridVector{500, 400, 1}, GridVector{5000, 4, 1}, GridVector{70, 50, 90});
  for (GridBricks bricks(nodes[2] > 1 ? 3 : 2, nodes, ranks, 8); !bricks.is_coarsest();
       bricks = bricks.coarser()) {
    const GridBox probe = bricks.brick(ranks / 3);
    Index covered = 0;
    std::vector<int> near;
    for (int rank = 0; rank < ranks; ++rank) {
      const GridBox brick = bricks.brick(rank);
      covered += node_count(brick);
      if (node_count(brick) > 0) REQUIRE(bricks.owner(corner_of(brick)) == rank);
      const bool has_brick = brick[0].end > 0;
      if (has_brick && node_count(overlap(probe, bricks.window(rank))) > 0) near.push_back(rank);
    }
    CHECK(covered == node_count(bricks.grid()));
    CHECK(bricks.ranks_near(probe) == near);
  }
}

TEST_CASE("the pool's repulsion is, on average, that of all points by their popularity") {
  const Matrix<float> map = noise(200, 2);
  Buffer<float> popularity(200);
  Matrix<float> expected(200, 2, 0.0F);
  for (Index j = 0; j < 200; ++j) {
    popularity[j] = map(j, 0) > 0 ? 1.5F : 0.5F;
    for (Index at = 0; at < map.size(); ++at)
      expected.data()[at] += 3 * popularity[j] / 200 * (map.data()[at] - map(j, at % 2));
  }
  PoolRepulsion term({}, 32, Buffer<float>(200, 3.0F), popularity);
  CHECK(relative_error(forces_of(Comm(MPI_COMM_SELF), term, map, 400), expected) < 0.02);
}

}  // namespace flatland
