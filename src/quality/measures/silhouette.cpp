#include <algorithm>
#include <limits>
#include <memory>

#include "quality/measures.hpp"
#include "quality/silhouettes.hpp"

namespace flatland::quality {
namespace {

/// A class that the sample missed is left out.
std::vector<LabelSilhouette> means_by_label(const Reference& reference, std::span<const Row> places,
                                            std::span<const double> silhouettes) {
  const Classes& classes = reference.classes;
  std::vector<LabelSilhouette> means;
  for (Index group = 0; group < classes.count(); ++group) {
    const Range members = classes.members[group];
    const Index begin = std::ranges::lower_bound(places, members.begin) - places.begin();
    const Index end = std::ranges::lower_bound(places, members.end) - places.begin();
    if (begin == end) continue;
    means.push_back({reference.label_names[classes.label[group]], members.size(),
                     mean_of(silhouettes.subspan(begin, end - begin))});
  }
  return means;
}

Matrix<float> silhouettes_by_row(const Classes& classes, std::span<const double> silhouettes, Range own) {
  Matrix<float> values(own.size(), 1, std::numeric_limits<float>::quiet_NaN());
  for (std::size_t place = 0; place < silhouettes.size(); ++place) {
    const Row row = classes.rows[place];
    if (own.contains(row)) values(row - own.begin, 0) = static_cast<float>(silhouettes[place]);
  }
  return values;
}

Score silhouette(Subject& subject) {
  constexpr Budget kRows{.exact_up_to = 100'000, .sample = 5'000};
  const Classes& classes = subject.reference.classes;
  const Matrix<float>& sorted = subject.sorted();
  MeasureOptions options = subject.options;
  if (subject.options.per_point) options.sample = 0;

  std::unique_ptr<ClassSample> rough;
  if (subject.options.rough_silhouettes) {
    rough = std::make_unique<ClassSample>(sorted, classes.members, subject.context.random("class sample"));
  }

  const std::vector<Row> places = choose_rows(subject.context, options, sorted.rows(), kRows);
  const Buffer<double> silhouettes =
      shared_silhouettes(subject.context.comm, sorted, classes.members, places, rough.get());

  subject.details.label_silhouettes = means_by_label(subject.reference, places, silhouettes);
  if (subject.options.per_point) {
    subject.details.point_silhouettes = silhouettes_by_row(classes, silhouettes, subject.own_rows());
  }
  return estimate(silhouettes, sorted.rows());
}

}  // namespace

Measure silhouette_measure() {
  return {{"silhouette", Better::kHigher, Needs::kLabels,
           "How much nearer a point lies to its own class than to the next, from -1 to 1"},
          silhouette};
}

}  // namespace flatland::quality
