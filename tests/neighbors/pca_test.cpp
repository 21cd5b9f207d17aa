#include <cmath>

#include "neighbors/space.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/ranks.hpp"

namespace flatland {
using namespace testing;
namespace {

/// Two strong signals, each spread evenly over half of the columns, and faint noise.
Matrix<float> two_signals(const Matrix<float>& signals, Index cols) {
  Matrix<float> points = noise(signals.rows(), cols, 9);
  for (Index row = 0; row < points.rows(); ++row) {
    for (Index col = 0; col < cols; ++col) {
      const float signal = signals(row, col % 2) / std::sqrt(static_cast<float>(cols) / 2);
      points(row, col) = 3 + signal + 0.001F * points(row, col);
    }
  }
  return points;
}

}  // namespace

TEST_CASE("principal components recover planted signals, with the same bits on any ranks", "[ranks]") {
  const Index cols = GENERATE(6, 300, 2500);
  Matrix<float> signals(400, 2);
  for (Index row = 0; row < 400; ++row) {
    signals(row, 0) = row % 2 == 0 ? 5 : -5;
    signals(row, 1) = row % 4 < 2 ? 2 : -2;
  }
  const Matrix<float> points = two_signals(signals, cols);
  const Matrix<float> alone =
      principal_components(Context(Comm(MPI_COMM_SELF), {}), points, 2, PcaEffort::kAccurate);
  for (Index at = 0; at < alone.size(); ++at)
    REQUIRE(alone.data()[at] == Approx(signals.data()[at]).margin(0.01));
  on_each_rank_count([&](const Comm& comm) {
    const Context context(comm, {.threads = 2});
    CHECK(whole(comm, principal_components(context, share_of(comm, points), 2, PcaEffort::kAccurate)) ==
          alone);
  });
}

TEST_CASE("sparse and dense rows of any type give the same space", "[ranks]") {
  const SpaceOptions options{GENERATE("euclidean", "cosine", "correlation"), GENERATE(false, true),
                             GENERATE(0, 5)};
  // One case is wide enough for several stripes of columns. The first few columns are mostly filled.
  const Index cols = options.metric == "cosine" && !options.standardize ? 5003 : 203;
  const Random random(4, "sparse");
  Matrix<std::uint8_t> bytes(60, cols, 0);
  for (Index at = 0; at < bytes.size(); ++at) {
    if (random.at(at).uniform() < (at % cols < 5 ? 0.8 : 0.1))
      bytes.data()[at] = 1 + random.at(at).at(0).below(5);
  }
  const Matrix<float> floats(Buffer<float>(bytes.values().begin(), bytes.values().end()), 60, cols);
  const Matrix<double> doubles(Buffer<double>(bytes.values().begin(), bytes.values().end()), 60, cols);
  const Context alone(Comm(MPI_COMM_SELF), {});
  const Matrix<float> expected = make_space(alone, doubles.view(), options).points;
  CHECK(make_space(alone, bytes.view(), options).points == expected);
  CHECK(make_space(alone, floats.view(), options).points == expected);

  const Context context(Comm(MPI_COMM_WORLD), {.threads = 2});
  const Range own = Partition::even(60, context.comm.size())[context.comm.rank()];
  SparseRows<float> sparse;
  sparse.cols = cols;
  for (Index row = own.begin; row < own.end; ++row) {
    for (Index col = 0; col < cols; ++col) {
      // Some zeros are stored too.
      if (floats(row, col) == 0 && col % 50 != 0) continue;
      sparse.columns.push_back(static_cast<Row>(col));
      sparse.values.push_back(floats(row, col));
    }
    sparse.offsets.push_back(std::ssize(sparse.columns));
  }
  const Space space = make_space(context, std::move(sparse), options);
  CHECK(whole(context.comm, space.points) == expected);
}

TEST_CASE("standardized columns have unit variance", "[ranks]") {
  const Matrix<float> points(Buffer<float>{0, 7, 1000, 2, 7, 3000, 0, 7, 3000, 2, 7, 1000}, 4, 3);
  on_each_rank_count([&](const Comm& comm) {
    const Space space = make_space(Context(comm, {}), share_of(comm, points), {.standardize = true});
    const Matrix<float> all = whole(comm, space.points);
    CHECK(std::sqrt(squared_distance(all.row(0), all.row(1))) * space.metric.unit == Approx(std::sqrt(8)));
  });
}

}  // namespace flatland
