#include <algorithm>
#include <cmath>

#include "quality/measures.hpp"
#include "quality/ranks.hpp"

namespace flatland::quality {
namespace {

/// Ranks less their mean. Equal values share the mean of their ranks.
Buffer<double> centred(std::span<const Row> ranks) {
  Buffer<Row> ties(ranks.size(), 0);
  for (const Row rank : ranks) ++ties[rank];
  Buffer<double> result(ranks.size());
  for (std::size_t at = 0; at < ranks.size(); ++at) {
    result[at] = ranks[at] + (ties[ranks[at]] - static_cast<double>(ranks.size())) / 2;
  }
  return result;
}

/// NaN if either side is constant.
double spearman(std::span<const Row> first_ranks, std::span<const Row> second_ranks) {
  const Buffer<double> x = centred(first_ranks);
  const Buffer<double> y = centred(second_ranks);
  double xy = 0;
  double xx = 0;
  double yy = 0;
  for (std::size_t at = 0; at < x.size(); ++at) {
    xy += x[at] * y[at];
    xx += x[at] * x[at];
    yy += y[at] * y[at];
  }
  return xy / std::sqrt(xx * yy);
}

/// The first term is the value. The others, from disjoint batches of anchors, give its error.
Index batches_of(const Pairs& pairs) {
  return pairs.complete ? 0 : std::min<Index>(20, std::ssize(pairs.anchors));
}

/// Complete pairs are listed from both ends, and taken once.
Buffer<Row> ranks_in_term(const Pairs& pairs, const Matrix<float>& distances, Index term) {
  std::vector<float> values;
  const Index step = term == 0 ? 1 : batches_of(pairs);
  for (Index anchor = std::max<Index>(term - 1, 0); anchor < distances.rows(); anchor += step) {
    const std::span<const float> row =
        distances.row(anchor).first(pairs.complete ? anchor : distances.cols());
    values.insert(values.end(), row.begin(), row.end());
  }
  return ranks_of(values);
}

std::vector<Buffer<Row>> ranks_in_terms(const Pairs& pairs, const Matrix<float>& distances) {
  std::vector<Buffer<Row>> ranks(1 + batches_of(pairs));
  for_blocks(std::ssize(ranks), 1,
             [&](Range term) { ranks[term.begin] = ranks_in_term(pairs, distances, term.begin); });
  return ranks;
}

Score distance_correlation(Subject& subject) {
  if (subject.rows() < 3) return undefined("it needs at least 3 rows");
  const Comm& comm = subject.context.comm;
  const Pairs& pairs = subject.pairs();
  const auto& data = subject.reference.once("ranked distances", [&] {
    return ranks_in_terms(pairs, subject.reference.points->distances(comm, pairs));
  });
  const Matrix<float>& map = subject.map.distances(comm, pairs);
  Buffer<double> terms = shared_terms(comm, std::ssize(data), [&](Index term) {
    return spearman(data[term], ranks_in_term(pairs, map, term));
  });
  if (std::isnan(terms[0])) return undefined("all distances are equal, in the data or on the map");
  Score score = exact(terms[0]);
  if (!pairs.complete) {
    std::ranges::replace_if(terms, [](double term) { return std::isnan(term); }, 0.0);
    score.sample = map.rows();
    score.standard_error = estimate(std::span(terms).subspan(1), kEndless).standard_error;
  }
  return score;
}

}  // namespace

Measure distance_correlation_measure() {
  return {{"distance_correlation", Better::kHigher, Needs::kPoints,
           "Spearman's correlation between distances in the data and on the map"},
          distance_correlation};
}

}  // namespace flatland::quality
