#include <algorithm>
#include <cmath>

#include "quality/measures.hpp"

namespace flatland::quality {
namespace {

/// Ranks less their mean. Equal values share the mean of their ranks.
std::vector<double> centred_ranks(std::span<const float> values) {
  using Entry = std::pair<float, Row>;
  std::vector<Entry> sorted;
  for (const float value : values) sorted.emplace_back(value, static_cast<Row>(sorted.size()));
  std::ranges::sort(sorted, {}, &Entry::first);
  std::vector<double> ranks(values.size());
  for (Index begin = 0, end = 0; begin < std::ssize(sorted); begin = end) {
    while (end < std::ssize(sorted) && sorted[end].first == sorted[begin].first) ++end;
    const double rank = static_cast<double>(begin + end - std::ssize(sorted)) / 2;
    for (Index at = begin; at < end; ++at) ranks[sorted[at].second] = rank;
  }
  return ranks;
}

/// NaN if either side is constant.
double spearman(std::span<const float> first, std::span<const float> second) {
  const std::vector<double> x = centred_ranks(first);
  const std::vector<double> y = centred_ranks(second);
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

/// The distances of every `batches`-th anchor. Complete pairs are listed from both ends, and taken once.
std::vector<float> batch_of(const Pairs& pairs, const Matrix<float>& distances, Index batch, Index batches) {
  std::vector<float> values;
  for (Index anchor = batch; anchor < distances.rows(); anchor += batches) {
    const std::span<const float> row =
        distances.row(anchor).first(pairs.complete ? anchor : distances.cols());
    values.insert(values.end(), row.begin(), row.end());
  }
  return values;
}

Score distance_correlation(Subject& subject) {
  if (subject.rows() < 3) return undefined("it needs at least 3 rows");
  const Comm& comm = subject.context.comm;
  const Pairs& pairs = subject.pairs();
  const Matrix<float>& data = subject.reference.points->distances(comm, pairs);
  const Matrix<float>& map = subject.map.distances(comm, pairs);

  // The first term is the value. The others, from disjoint batches of anchors, give its error.
  const Index batches = pairs.complete ? 0 : std::min<Index>(20, data.rows());
  Buffer<double> terms = shared_terms(comm, 1 + batches, [&](Index term) {
    const Index batch = std::max<Index>(term - 1, 0);
    const Index step = term == 0 ? 1 : batches;
    return spearman(batch_of(pairs, data, batch, step), batch_of(pairs, map, batch, step));
  });
  if (std::isnan(terms[0])) return undefined("all distances are equal, in the data or on the map");
  Score score = exact(terms[0]);
  if (!pairs.complete) {
    std::ranges::replace_if(
        terms, [](double term) { return std::isnan(term); }, 0.0);
    score.sample = data.rows();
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
