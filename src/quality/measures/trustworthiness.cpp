// Venna and Kaski's pair of measures, which differ only in which space ranks the other's neighbours.
#include <fmt/core.h>

#include "quality/measures.hpp"

namespace flatland::quality {
namespace {

Score rank_measure(Subject& subject, Geometry& ranking, Geometry& choosing, Neighborhoods::Ties ties) {
  const Index k = subject.options.neighbors;
  if (2 * k >= subject.rows()) {
    return undefined(
        fmt::format("neighbors is {}, but must be less than half of the {} rows", k, subject.rows()));
  }
  const Neighborhoods& chosen = choosing.neighborhoods(subject.context, subject.options);
  const Neighborhoods& ranked = ranking.neighborhoods(subject.context, subject.options);
  return estimate(ranked.rank_scores(subject.context, chosen, ties), subject.rows());
}

Score trustworthiness(Subject& subject) {
  // A map is not to blame for its choice among rows that are equally near.
  return rank_measure(subject, *subject.reference.points, subject.map, Neighborhoods::Ties::kFirst);
}

Score continuity(Subject& subject) {
  // It is to blame for piling rows on one spot.
  return rank_measure(subject, subject.map, *subject.reference.points, Neighborhoods::Ties::kByHash);
}

}  // namespace

Measure trustworthiness_measure() {
  return {{"trustworthiness", Better::kHigher, Needs::kPoints,
           "Whether neighbours on the map are near in the data; chance gives 0.5"},
          trustworthiness};
}

Measure continuity_measure() {
  return {{"continuity", Better::kHigher, Needs::kPoints,
           "Whether neighbours in the data are near on the map; chance gives 0.5"},
          continuity};
}

}  // namespace flatland::quality
