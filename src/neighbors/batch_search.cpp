#include "neighbors/batch_search.hpp"

#include <algorithm>

#include "comm/handover.hpp"
#include "comm/rows.hpp"

namespace flatland {
namespace {

/// Some of a request's queries, and the buckets that they visit.
struct Task {
  const SearchRequest* request;
  Range rows;
  Matrix<Row> probes;
  /// Whether another rank holds any of them.
  bool is_remote = false;
};

/// The queries that slower ranks have handed to this one.
class Guests {
 public:
  Guests(const Handover& handover, const SearchRequest& own)
      : points_(handover.send(given(handover, own.queries.points))),
        ids_(handover.send(given(handover, as_column(own.queries.ids)))),
        nearest_(points_.rows(), own.nearest.ids.cols()),
        request_{own.queries, own.rule, nullptr, nearest_} {
    request_.queries.points = points_;
    request_.queries.ids = ids_.values();
    if (own.centres == nullptr) return;
    centres_.ids = handover.send(given(handover, own.centres->ids.view()));
    centres_.values = handover.send(given(handover, own.centres->values.view()));
    request_.centres = &centres_;
  }
  Guests(const Guests&) = delete;
  Guests& operator=(const Guests&) = delete;

  const SearchRequest& request() const { return request_; }
  Range rows() const { return {0, points_.rows()}; }

 private:
  template <class T>
  static MatrixView<const T> given(const Handover& handover, MatrixView<const T> all) {
    return all.slice(handover.given().begin, handover.given().size());
  }

  Matrix<float> points_;
  Matrix<Row> ids_;
  Nearest centres_{0, 0};
  Nearest nearest_;
  SearchRequest request_;
};

class BatchSearch {
 public:
  BatchSearch(const Context& context, const Bucketed& data, const BucketSet& own)
      : context_(context),
        comm_(context.comm),
        data_(data),
        own_(own),
        own_numbers_(data.bucket_owners[comm_.rank()]) {}

  void run(const SearchRequest& request, Range rows) && {
    const RaceResult result =
        data_.centroids.are_all_here() ? race_through(request, rows) : RaceResult{0, rows};
    const Handover handover(comm_, result, most_handed_over(rows));
    const Guests guests(handover, request);
    unscanned_.push_back(task_for(request, handover.kept()));
    unscanned_.push_back(task_for(guests.request(), guests.rows()));
    finish_tasks();
    handover.answer<Row>(guests.request().nearest.ids, request.nearest.ids);
    handover.answer<float>(guests.request().nearest.values, request.nearest.values);
  }

 private:
  RaceResult race_through(const SearchRequest& request, Range rows) {
    // Threads wait for each other after each piece, and a piece has a cost for every bucket.
    const Index threads = thread_count();
    const Index piece_rows = std::max(8192 * threads * threads, rows.size() / 64);
    return race(context_, rows, piece_rows, [&](Range piece) { scan_own(task_for(request, piece)); });
  }

  /// Collective. The race says little about who is behind if much of the work is in other ranks' buckets.
  Index most_handed_over(Range rows) const {
    if (!context_.evens_out) return 0;
    const bool is_mostly_local = comm_.sum(4 * remote_visits_ - own_visits_) <= 0;
    return is_mostly_local ? Handover::most_rows(comm_, rows.size()) : 0;
  }

  Task task_for(const SearchRequest& request, Range rows) {
    Task task{&request, rows, probes_for(request, rows)};
    if (comm_.size() > 1) task.is_remote = note_visits(task);
    return task;
  }

  Matrix<Row> probes_for(const SearchRequest& request, Range rows) const {
    const ProbeRule& rule = request.rule;
    if (rule.is_exhaustive()) return {};
    if (request.centres != nullptr) {
      Matrix<Row> probes(request.centres->ids.view().slice(rows.begin, rows.size()));
      rule.trim(probes, request.centres->values.view().slice(rows.begin, rows.size()));
      return probes;
    }
    Nearest found = data_.centroids.nearest(request.queries.slice(rows), rule.listed);
    rule.trim(found.ids, found.values);
    return std::move(found.ids);
  }

  /// Returns whether any is to another rank's bucket.
  bool note_visits(const Task& task) {
    const Index before = remote_visits_;
    const auto note = [&](Row bucket) {
      if (own_numbers_.contains(bucket)) {
        ++own_visits_;
      } else {
        ++remote_visits_;
        wanted_.add(bucket);
      }
    };
    if (task.request->rule.is_exhaustive() && task.rows.size() > 0)
      std::ranges::for_each(numbers_of({0, data_.centroids.count()}), note);
    for (Index query = 0; query < task.probes.rows(); ++query) {
      for (const Row bucket : task.probes.row(query)) {
        if (bucket == kNoBucket) break;
        note(bucket);
      }
    }
    return remote_visits_ > before;
  }

  void scan_task(const Task& task, const BucketSet& targets) const {
    scan(data_.space.metric, task.request->queries.slice(task.rows), task.probes, targets,
         task.request->nearest, task.rows.begin);
  }

  void scan_own(Task task) {
    scan_task(task, own_);
    if (task.is_remote) waiting_.push_back(std::move(task));
  }

  /// Collective. The wanted buckets, in ring order from this rank on.
  std::vector<BucketPlace> wanted_places() const {
    std::vector<Row> numbers = wanted_.keys();
    const Index count = data_.centroids.count();
    std::ranges::sort(numbers, {},
                      [&](Row bucket) { return bucket < own_numbers_.begin ? bucket + count : bucket; });
    return data_.places_of(comm_, numbers);
  }

  /// Collective.
  void finish_tasks() {
    // A rank borrows only a part of its own share at a time.
    const Space& space = data_.space;
    const Index most_rows = divide_up(space.owners.rows(), Index{4} * comm_.size());
    const std::vector<BucketPlace> remote = wanted_places();
    auto next = remote.begin();
    do {
      const auto first = next;
      for (Index rows = 0; next != remote.end() && rows < most_rows; ++next) rows += next->rows.size();
      const Matrix<float> borrowed = fetch_buckets(comm_, space.points, space.owners, {first, next});
      // Only now, or a rank with guests would wait for their buckets while their owner works.
      for (Task& task : std::exchange(unscanned_, {})) scan_own(std::move(task));
      if (first == next) continue;
      const BucketSet targets(borrowed, {first, next}, space.metric);
      for (const Task& task : waiting_) scan_task(task, targets);
    } while (comm_.any(next != remote.end()));
  }

  const Context& context_;
  const Comm& comm_;
  const Bucketed& data_;
  const BucketSet& own_;
  Range own_numbers_;
  std::vector<Task> unscanned_;
  /// For other ranks' buckets.
  std::vector<Task> waiting_;
  Numbering wanted_;
  Index own_visits_ = 0;
  Index remote_visits_ = 0;
};

}  // namespace

void search_batch(const Context& context, const Bucketed& data, const BucketSet& own,
                  const SearchRequest& request, Range rows) {
  BatchSearch(context, data, own).run(request, rows);
}

}  // namespace flatland
