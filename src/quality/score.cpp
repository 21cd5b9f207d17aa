#include "flatland/score.hpp"

#include <algorithm>
#include <sstream>

#include "core/fail.hpp"
#include "flatland/neighbors.hpp"
#include "quality/measures.hpp"

namespace flatland {
namespace {

using quality::Measure;
using quality::Reference;

/// Empty if the options name none.
std::vector<std::string> named_measures(const MeasureOptions& options) {
  std::vector<std::string> names;
  std::istringstream list(options.measures);
  for (std::string name; std::getline(list >> std::ws, name, ',');) {
    names.emplace_back(find_named(quality::measures(), name, "measure").name);
  }
  return names;
}

std::vector<Measure> choose_measures(const MeasureOptions& options, bool has_labels, bool has_points) {
  const std::vector<std::string> names = named_measures(options);
  std::vector<Measure> chosen;
  for (const Measure& measure : quality::measures()) {
    const bool named = std::ranges::contains(names, measure.name);
    const bool lacks_labels = measure.needs == Needs::kLabels && !has_labels;
    const bool lacks_points = measure.needs == Needs::kPoints && !has_points;
    if (named && lacks_labels) fail<UsageError>("{} needs labels, and there are none", measure.name);
    if (named && lacks_points)
      fail<UsageError>("{} needs the points that the map was made from", measure.name);
    if (named || (names.empty() && !lacks_labels && !lacks_points)) chosen.push_back(measure);
  }
  return chosen;
}

void take_labels(const Comm& comm, const Labels& labels, Reference& reference) {
  const Buffer<std::int32_t> codes = comm.concatenate<std::int32_t>(labels.codes);
  for (Index row = 0; row < std::ssize(codes); ++row) {
    if (codes[row] < Labels::kMissing || codes[row] >= std::ssize(labels.names)) {
      fail("row {} has the label code {}, but there are {} names", row, codes[row], labels.names.size());
    }
  }
  reference.label_names = labels.names;
  reference.label_rows = std::ssize(codes);
  reference.classes = quality::Classes(codes, std::ssize(labels.names));
}

/// Exact neighbours are known only at the measured rows. The recall of every row needs a search.
void search_all_rows(const Context& context, const Points& points, Reference& reference) {
  constexpr double kRecall = 0.99;
  const ScoreOptions& options = reference.options;
  const Index rows = context.comm.sum(points.rows());
  if (rows <= options.neighbors || quality::sample_size(options, rows, quality::Geometry::kQueries) == rows)
    return;
  const NeighborOptions search{options, options, {.recall = kRecall}, options.neighbors};
  reference.searched_neighbors = find_neighbors(context.comm.handle(), points, search).indices;
}

void check_lengths(const Reference& reference, Index rows) {
  if (rows == 0) fail("the map has no rows");
  if (!reference.label_names.empty() && reference.label_rows != rows) {
    fail("there are {} labels, but the map has {} rows", reference.label_rows, rows);
  }
  if (reference.points && reference.points->space().owners.rows() != rows) {
    fail("the points have {} rows, but the map has {}", reference.points->space().owners.rows(), rows);
  }
}

Score take_measure(const Measure& measure, quality::Subject& subject) {
  if (measure.needs == Needs::kLabels) {
    const quality::Classes& classes = subject.reference.classes;
    if (classes.count() == 0) return quality::undefined("no row has a label");
    if (classes.count() == 1) return quality::undefined("there is only one label");
    if (classes.count() == classes.members.rows())
      return quality::undefined("each row has a different label");
  }
  return measure.take(subject);
}

}  // namespace

std::vector<MeasureInfo> measure_infos() {
  return {quality::measures().begin(), quality::measures().end()};
}

std::optional<double> Scores::value(std::string_view name) const {
  const auto found = std::ranges::find(measures, name, &Score::name);
  return found == measures.end() ? std::nullopt : found->value;
}

void validate(const ScoreOptions& options) {
  named_measures(options);
  if (options.neighbors < 1) fail<UsageError>("neighbors is {}, but must be at least 1", options.neighbors);
  if (options.clump_size < 2)
    fail<UsageError>("clump-size is {}, but must be at least 2", options.clump_size);
  if (options.clump_radius != "scale-free" && options.clump_radius != "printed") {
    fail<UsageError>("unknown clump-radius '{}': choose from scale-free, printed", options.clump_radius);
  }
  if (options.sample && (*options.sample < 0 || *options.sample == 1)) {
    fail<UsageError>("sample is {}, but must be at least 2, or 0 for all rows", *options.sample);
  }
}

struct Scorer::State {
  explicit State(MPI_Comm handle) : comm(handle) {}

  Comm comm;
  Observer* observer = nullptr;
  std::vector<Measure> measures;
  Reference reference;
};

Scorer::Scorer(MPI_Comm comm, const Labels& labels, std::optional<Points> points, const ScoreOptions& options,
               Observer* observer)
    : state_(std::make_unique<State>(comm)) {
  validate(options);
  state_->observer = observer;
  state_->measures = choose_measures(options, !labels.empty(), points.has_value());
  Reference& reference = state_->reference;
  reference.options = options;

  const Context context(state_->comm, options, observer);
  const Phase phase(context, "reference");
  if (!labels.empty()) take_labels(context.comm, labels, reference);
  if (!points || !std::ranges::contains(state_->measures, Needs::kPoints, &Measure::needs)) return;
  if (options.per_point) search_all_rows(context, *points, reference);
  reference.points.emplace(make_space(context, std::move(*points), options));
}

Scorer::Scorer(Scorer&& other) noexcept = default;
Scorer& Scorer::operator=(Scorer&& other) noexcept = default;
Scorer::~Scorer() = default;

Scores Scorer::score(const Points& map) const {
  Reference& reference = state_->reference;
  const Context context(state_->comm, reference.options, state_->observer);
  const Phase phase(context, "measure");
  check_lengths(reference, context.comm.sum(map.rows()));

  quality::Subject subject(context, reference, map);
  Scores& scores = subject.details;
  scores.rows = subject.rows();
  scores.unlabelled = reference.label_rows - reference.classes.members.rows();
  for (const Measure& measure : state_->measures) {
    scores.measures.push_back(take_measure(measure, subject));
    scores.measures.back().name = measure.name;
    context.observer().progress(std::ssize(scores.measures), std::ssize(state_->measures));
  }
  return std::move(scores);
}

Scores score(MPI_Comm comm, const Points& map, const Labels& labels, std::optional<Points> points,
             const ScoreOptions& options, Observer* observer) {
  return Scorer(comm, labels, std::move(points), options, observer).score(map);
}

}  // namespace flatland
