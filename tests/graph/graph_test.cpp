#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "graph/ghosts.hpp"
#include "graph/symmetrize.hpp"
#include "graph/weights.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/ranks.hpp"

namespace flatland {
using namespace testing;
namespace {

Neighbors one_row(float scale) {
  Neighbors neighbors{{numbers_of({1, 31}), 1, 30}, {1, 30}, {}};
  for (Index at = 0; at < 30; ++at)
    neighbors.distances(0, at) = scale * std::sqrt(static_cast<float>(at + 3));
  return neighbors;
}

/// About a fifth of all edges, loops included.
float random_weight(Index from, Index to) {
  const double draw = Random(3, "test").at(from).at(to).uniform();
  return draw < 0.2 ? static_cast<float>(5 * draw) : 0;
}

Graph random_graph(Range own, Index rows) {
  Graph graph;
  for (Index from = own.begin; from < own.end; ++from) {
    for (Index to = rows - 1; to >= 0; --to) {
      if (random_weight(from, to) == 0) continue;
      graph.columns.push_back(static_cast<Row>(to));
      graph.values.push_back(random_weight(from, to));
    }
    graph.offsets.push_back(std::ssize(graph.columns));
  }
  return graph;
}

}  // namespace

TEST_CASE("Gaussian weights have the perplexity asked for, at any scale") {
  const Neighbors neighbors = one_row(GENERATE(1e-20F, 1.0F, 1e20F));
  const Graph graph = perplexity_weights(neighbors, 30, 10, 0);
  double entropy = 0;
  for (const float weight : graph.values) entropy -= weight * std::log(weight);
  CHECK(std::exp(entropy) == Approx(10).epsilon(2e-3));
  // The squared distances are evenly spaced.
  CHECK(graph.values[1] / graph.values[0] == Approx(graph.values[9] / graph.values[8]).epsilon(1e-3));

  const Graph pruned = perplexity_weights(neighbors, 30, 10, 0.1);
  const auto kept = std::ssize(pruned.values);
  CHECK(row_sums(pruned)[0] == Approx(1));
  CHECK(std::reduce(graph.values.begin(), graph.values.begin() + kept) >= 0.9);
  CHECK(std::reduce(graph.values.begin(), graph.values.begin() + kept - 1) < 0.9);
}

TEST_CASE("fuzzy weights start at 1 and sum to log2 of the neighbours") {
  const Graph graph = fuzzy_weights(one_row(GENERATE(1e-20F, 1.0F, 1e20F)), 15);
  CHECK(graph.values[0] == 1);
  CHECK(row_sums(graph)[0] == Approx(4).epsilon(2e-3));
  CHECK(row_sums(fuzzy_weights(one_row(0), 15))[0] == 15);
}

TEST_CASE("symmetrising agrees with a dense matrix and its transpose", "[ranks]") {
  constexpr Index kRows = 60;
  const Combine combine = GENERATE(Combine::kMean, Combine::kFuzzyUnion);
  on_each_rank_count([&](const Comm& comm) {
    const Range own = share_of(comm, kRows);
    const Graph graph = symmetrize(comm, comm.partition(own.size()), random_graph(own, kRows), combine);
    Index at = 0;
    for (Index from = own.begin; from < own.end; ++from) {
      for (Index to = 0; to < kRows; ++to) {
        const float a = random_weight(from, to);
        const float b = random_weight(to, from);
        if (a + b == 0 || from == to) continue;
        REQUIRE(graph.columns[at] == to);
        REQUIRE(graph.values[at++] ==
                Approx(combine == Combine::kMean ? (a + b) / 2 : 1 - (1 - a) * (1 - b)).margin(1e-6));
      }
      REQUIRE(graph.offsets[from - own.begin + 1] == at);
    }
  });
}

TEST_CASE("both exchanges bring the rows that were named", "[ranks]") {
  const Matrix<float> all = noise(50, 2);
  const Exchange exchange = GENERATE(Exchange::kAllreduce, Exchange::kHalo);
  on_each_rank_count([&](const Comm& comm) {
    const std::vector<Row> named{49, 3, 25, 3, 0};
    std::vector<Row> places = named;
    const Matrix<float> own = share_of(comm, all);
    Matrix<float> known;
    Ghosts(comm, comm.partition(own.rows()), exchange, {places}).share(own, known);
    for (std::size_t at = 0; at < named.size(); ++at) CHECK(known(places[at], 1) == all(named[at], 1));
    CHECK(known.rows() <= own.rows() + 4);
  });
}

TEST_CASE("a halo brings the rows that edges touch, and a row that all ranks want is sent once", "[ranks]") {
  const Matrix<float> all = noise(600, 2);
  on_each_rank_count([&](const Comm& comm) {
    const Partition owners = Partition::even(all.rows(), comm.size());
    const Range own = owners[comm.rank()];
    const std::vector<Row> wanted{7, static_cast<Row>((own.end + 20) % 600), static_cast<Row>(own.begin + 30),
                                  7};
    std::vector<Row> places = wanted;
    const Ghosts ghosts(comm, owners, Exchange::kHalo, {places});
    Matrix<float> known;
    const Index before = comm.traffic().bytes_sent;
    ghosts.share(all.view().slice(own.begin, own.size()), known);
    CHECK(comm.traffic().bytes_sent - before <= 2 * 8);
    CHECK(known.rows() <= own.size() + 2);
    for (std::size_t at = 0; at < wanted.size(); ++at) CHECK(known(places[at], 1) == all(wanted[at], 1));
  });
}

TEST_CASE("the allreduce carries each row that another rank wants, and no other", "[ranks]") {
  const Matrix<float> all = noise(600, 3);
  on_each_rank_count([&](const Comm& comm) {
    const Partition owners = Partition::even(all.rows(), comm.size());
    const Range own = owners[comm.rank()];
    const auto next = static_cast<Row>(own.end % 600);
    const std::vector<Row> wanted{next + 9, static_cast<Row>(own.begin + 30), next, next + 9};
    std::vector<Row> places = wanted;
    const Ghosts ghosts(comm, owners, Exchange::kAllreduce, {places});
    Matrix<float> known;
    const Index before = comm.traffic().bytes_sent;
    ghosts.share(all.view().slice(own.begin, own.size()), known);
    CHECK(comm.traffic().bytes_sent - before == (comm.size() == 1 ? 0 : 2 * comm.size() * 12));
    for (std::size_t at = 0; at < wanted.size(); ++at) CHECK(known(places[at], 2) == all(wanted[at], 2));
  });
}

}  // namespace flatland
