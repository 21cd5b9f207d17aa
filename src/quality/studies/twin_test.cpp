#include "quality/studies/twin_test.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/fail.hpp"
#include "flatland/score.hpp"
#include "quality/sampling.hpp"
#include "quality/studies/uniform_clumping.hpp"

namespace flatland::quality {
namespace {

constexpr std::array kLadder{5, 10, 15, 20, 30, 50, 75, 100, 150, 200, 300};
constexpr Index kMostTuningRows = 5000;
constexpr Index kUniformTwin = 1;
constexpr double kToleratedClumping = 1.1;

/// A starting map belongs to the real rows, and means nothing for a twin.
MethodOptions for_twin(MethodOptions method) {
  if (method.init == "given") method.init.reset();
  return method;
}

}  // namespace

double TwinTest::twin_mean() const {
  return mean_of(twin_silhouettes);
}

double TwinTest::excess() const {
  return real.silhouette - std::ranges::max(twin_silhouettes);
}

bool TwinTest::clustered() const {
  // A cloud of few rows is lumpier by chance.
  const double margin = std::max(kLeastExcess, 1 / std::sqrt(static_cast<double>(rows)));
  return excess() >= margin && deviations() >= kLeastDeviations;
}

double TwinTest::twin_deviation() const {
  return deviation_of(twin_silhouettes);
}

std::vector<TwinTest> test_against_twins(const Context& context, const Twins& twins, int count,
                                         const EmbedOptions& options, std::span<const MethodOptions> methods,
                                         std::span<const MatrixView<const float>> maps) {
  const Phase phase(context, "twins");
  std::vector<MethodOptions> planned;
  std::vector<TwinTest> tests(methods.size());
  for (std::size_t at = 0; at < tests.size(); ++at) {
    planned.push_back(for_twin(methods[at]));
    tests[at].rows = twins.owners().rows();
    tests[at].real = clustering_of(context, maps[at]);
  }
  for (int number = 0; number < count; ++number) {
    stop_if_asked(context, "mapping the twins");
    const Mapper mapper =
        twins.mapper(context.comm, number, twins.owners()[context.comm.rank()], options, planned);
    for (std::size_t at = 0; at < tests.size(); ++at) {
      Matrix<float> map = mapper.embed(planned[at], options.seed).coordinates;
      // An oblong cloud cut in two has as good a silhouette as ten clusters that t-SNE has packed closely.
      tests[at].twin_silhouettes.push_back(clustering_of(context, map, tests[at].real.clusters).silhouette);
      if (number == 0) tests[at].twin_map = std::move(map);
    }
    context.observer().progress(number + 1, count);
  }
  return tests;
}

Tuning tune_on_twin(const Context& context, const Twins& twins, const EmbedOptions& options,
                    const MethodOptions& method, Tuned parameter) {
  const Phase phase(context, "tune");
  ScoreOptions scoring{options, {}, {}};
  scoring.measures = "clumping";
  const Index rows = std::min(twins.owners().rows(), kMostTuningRows);
  if (rows <= scoring.clump_size)
    fail("a value can be chosen only for more than {} rows", scoring.clump_size);
  const Range own = Partition::even(rows, context.comm.size())[context.comm.rank()];
  const double limit = kToleratedClumping * uniform_clumping(rows, method.dims, scoring.clump_size);

  std::optional<Tuning> best;
  for (const int value : kLadder) {
    // Beyond this, t-SNE's neighbours would be all the rows.
    if (3 * Index{value} >= rows) break;
    stop_if_asked(context, "mapping the twins");
    Tuning tried{.method = method, .value = value, .limit = limit};
    if (parameter == Tuned::kPerplexity) tried.method.perplexity = value;
    if (parameter == Tuned::kNeighbors) tried.method.neighbors = value;
    const std::array planned{for_twin(tried.method)};
    const Embedding map =
        twins.mapper(context.comm, kUniformTwin, own, options, planned).embed(planned[0], options.seed);
    tried.clumping =
        score(context.comm.handle(), map.coordinates.view(), {}, {}, scoring).value("clumping").value();
    if (!best || tried.clumping < best->clumping) best = tried;
    if (tried.clumping <= limit) break;
  }
  return best.value();
}

}  // namespace flatland::quality
