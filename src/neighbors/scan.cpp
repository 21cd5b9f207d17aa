#include "neighbors/scan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <ranges>

#include "comm/rows.hpp"
#include "kernels/select.hpp"

namespace flatland {
namespace {

using Bucket = BucketSet::Bucket;

float squared(float value) {
  return value * value;
}

/// How far estimates are believed, in blurs.
struct Trust {
  /// From this distance on, an estimate stands in for it. It is then typically within 0.5%.
  float least_distance = std::numeric_limits<float>::infinity();
  /// No distance counts as nearer than its estimate by more than this. None ever is by more than 1.
  float margin = 1;
};

Trust trust_for(const Metric& metric, const Queries& queries) {
  if (!queries.estimates_suffice || metric.kernel != kernels::Distance::kSquaredEuclidean) return {};
  constexpr float kTolerance = 0.005F;
  // Many columns average the rounding out, except when it drops their small values altogether.
  constexpr float kLeastBlurs = 7;
  constexpr float kLeastMargin = 0.25F;
  const float typical_error = 1 / std::sqrt(2.0F * static_cast<float>(queries.points.cols()));
  return {std::max(kLeastBlurs, typical_error / kTolerance),
          std::clamp(5 * typical_error, kLeastMargin, 1.0F)};
}

/// One query in one bucket.
struct Visit {
  Row query;
  const Bucket& bucket;
  std::span<const float> estimates;
  float least;
  /// Estimates up to this give way to true distances.
  float trusted_from;
  /// Trust::margin, as a distance.
  float margin;
};

/// One thread's work on a group of queries. It goes bucket by bucket, so that a bucket is read once for all
/// the group's queries that visit it.
class GroupScanner {
 public:
  GroupScanner(const Metric& metric, const BucketSet& targets, Nearest& nearest, Index group_size)
      : metric_(metric),
        targets_(targets),
        nearest_(nearest),
        k_(nearest.ids.cols()),
        list_ids_(group_size, Shortlist::capacity(k_)),
        list_values_(group_size, Shortlist::capacity(k_)),
        sort_space_(2 * Shortlist::capacity(k_)),
        visitors_(targets.buckets().size()),
        estimates_(kernels::kPanelQueries * targets.widest_panel()),
        places_(targets.widest_panel()) {}

  void scan(const Queries& queries, kernels::CodedQueries& coded, Probes probes, Index first_row) {
    queries_ = queries;
    first_row_ = first_row;
    coded_ = &coded;
    trust_ = trust_for(metric_, queries);
    lists_.assign(queries.points.rows(), std::nullopt);
    if (probes.cols() == 0) {
      const Buffer<Row> everyone = numbers_of({0, queries.points.rows()});
      if (all_places_.empty()) all_places_ = by_coding(numbers_of({0, std::ssize(targets_.buckets())}));
      for (Index turn = 0; turn < std::ssize(all_places_); ++turn) visit(all_places_, turn, everyone);
    }
    // The nearest bucket goes first, so that the limits are tight when the others come.
    Index begin = 0;
    for (const Index stage_end : {Index{1}, probes.cols()}) {
      const Index end = std::min(stage_end, probes.cols());
      visit_probed(probes, {begin, end});
      begin = end;
    }
    for (Index query = 0; query < std::ssize(lists_); ++query) {
      const Index row = first_row + query;
      if (lists_[query]) lists_[query]->finish(nearest_.ids.row(row), nearest_.values.row(row), sort_space_);
    }
  }

 private:
  Buffer<Row> by_coding(Buffer<Row> places) const {
    std::ranges::stable_sort(places, {}, [&](Row place) { return targets_.buckets()[place].panel.coding(); });
    return places;
  }

  void visit_probed(Probes probes, Range columns) {
    Buffer<Row> visited;
    for (Row query = 0; query < probes.rows(); ++query) {
      for (Index col = columns.begin; col < columns.end && probes(query, col) != kNoBucket; ++col) {
        const Row place = targets_.place_of(probes(query, col));
        if (place == BucketSet::kAbsent) continue;
        if (visitors_[place].empty()) visited.push_back(place);
        visitors_[place].push_back(query);
      }
    }
    visited = by_coding(std::move(visited));
    for (const auto [turn, place] : std::views::enumerate(visited)) {
      visit(visited, turn, visitors_[place]);
      visitors_[place] = std::vector<Row>();
    }
  }

  /// Each few visitors fetch a share of the route's next bucket, whose first ones would else wait for memory.
  void visit(std::span<const Row> route, Index turn, std::span<const Row> visitors) {
    const Bucket& bucket = targets_.buckets()[route[turn]];
    const Bucket& next = targets_.buckets()[route[std::min(turn + 1, std::ssize(route) - 1)]];
    std::span<const std::int32_t> next_codes = next.panel.all_codes(queries_.points.cols());
    const Index share =
        divide_up(std::ssize(next_codes), divide_up(std::ssize(visitors), kernels::kPanelQueries));
    for (Index first = 0; first < std::ssize(visitors); first += kernels::kPanelQueries) {
      const auto some =
          visitors.subspan(first, std::min(kernels::kPanelQueries, std::ssize(visitors) - first));
      const auto soon = next_codes.first(std::min(share, std::ssize(next_codes)));
      next_codes = next_codes.subspan(soon.size());
      const kernels::PanelBounds bounds =
          estimate_distances(*coded_, some, bucket.panel, estimates_.data(), soon);
      for (Index at = 0; at < std::ssize(some); ++at) {
        const auto estimates =
            std::span(estimates_).subspan(at * bucket.panel.padded_rows(), bucket.panel.rows);
        sift({some[at], bucket, estimates, bounds[at].least, squared(bounds[at].blur * trust_.least_distance),
              bounds[at].blur * trust_.margin});
      }
    }
  }

  void sift(const Visit& visit) {
    Shortlist& list = list_of(visit.query);
    float sifted = -std::numeric_limits<float>::infinity();
    if (list.limit() == std::numeric_limits<float>::max() && std::ssize(visit.estimates) > k_ + k_ / 4 + 2) {
      // With no limit yet, the most promising candidates set one.
      const Index wanted = k_ + (queries_.among_candidates ? 1 : 0);
      const float promising = kernels::limit_for_count(visit.estimates, wanted, wanted + k_ / 8 + 2);
      offer_between(sifted, promising, visit, list);
      list.tighten(sort_space_);
      sifted = promising;
    }
    const float reach = metric_.euclidean_reach(list.limit(), queries_.points.row(visit.query));
    offer_between(sifted,
                  std::max(reach, std::min(kernels::blurred_reach(reach, visit.margin), visit.trusted_from)),
                  visit, list);
  }

  /// Offers the candidates whose estimate is above `low` and at most `high`.
  void offer_between(float low, float high, const Visit& visit, Shortlist& list) {
    if (high < visit.least || high <= low) return;
    if (high > visit.trusted_from) {
      list.offer_between(visit.estimates, visit.bucket.first_id, std::max(low, visit.trusted_from), high,
                         sort_space_);
    }
    if (visit.least > visit.trusted_from || low >= visit.trusted_from) return;
    std::span<Row> places = doubted_places(low, std::min(high, visit.trusted_from), visit);
    if (list.limit() == 0) places = places.first(list.drop_losing_ties(places, visit.bucket.first_id));
    for (const auto some : places | std::views::chunk(Shortlist::kMostOffered))
      offer_measured(some, visit, list);
  }

  /// Leaves out the query itself, whose estimate is never trusted.
  std::span<Row> doubted_places(float low, float high, const Visit& visit) {
    const Row excluded = queries_.among_candidates ? queries_.ids[visit.query] : BucketSet::kAbsent;
    Index count = 0;
    for (const Row place :
         std::span(places_).first(kernels::places_at_most(visit.estimates, high, places_.data()))) {
      places_[count] = place;
      count += static_cast<int>(visit.estimates[place] > low) &
               static_cast<int>(visit.bucket.first_id + place != excluded);
    }
    return std::span(places_).first(count);
  }

  void offer_measured(std::span<const Row> places, const Visit& visit, Shortlist& list) {
    if (places.empty()) return;
    const std::span<const float> query = queries_.points.row(visit.query);
    std::array<float, Shortlist::kMostOffered> values;
    if (visit.bucket.bits.empty()) {
      distances(metric_.kernel, query, visit.bucket.points, places, values.data());
    } else {
      visit.bucket.bits.jaccard_distances(query, places, values.data());
    }
    // Or else a candidate's fate would depend on the limit at the time that it was met.
    for (std::size_t at = 0; at < places.size() && trust_.margin < 1; ++at)
      values[at] = std::max(values[at], kernels::least_reach(visit.estimates[places[at]], visit.margin));
    list.offer(std::ssize(places), sort_space_, [&](Index at) {
      return Shortlist::Candidate{visit.bucket.first_id + places[at], values[at]};
    });
  }

  Shortlist& list_of(Row query) {
    std::optional<Shortlist>& list = lists_[query];
    if (!list) {
      list.emplace(queries_.ids[query], k_, &list_ids_(query, 0), &list_values_(query, 0));
      list->resume(nearest_.ids.row(first_row_ + query), nearest_.values.row(first_row_ + query));
    }
    return *list;
  }

  const Metric& metric_;
  const BucketSet& targets_;
  Nearest& nearest_;
  Index k_;
  Queries queries_;
  Index first_row_ = 0;
  Trust trust_;
  std::vector<std::optional<Shortlist>> lists_;
  Matrix<Row> list_ids_;
  Matrix<float> list_values_;
  Shortlist::SortSpace sort_space_;
  std::vector<std::vector<Row>> visitors_;
  kernels::CodedQueries* coded_ = nullptr;
  Buffer<float> estimates_;
  Buffer<Row> places_;
  Buffer<Row> all_places_;
};

Index queries_in_group(Index count) {
  const Index groups = thread_count() == 1 ? 1 : 8 * thread_count();
  return std::clamp<Index>(divide_up(count, groups), 32, 1024);
}

}  // namespace

void scan(const Metric& metric, const Queries& queries, Probes probes, const BucketSet& targets,
          Nearest& nearest, Index first_row) {
  const Index group_size = queries_in_group(queries.points.rows());
  PerThread<std::optional<GroupScanner>> scanners;
  PerThread<kernels::CodedQueries> codes;
  for_blocks(queries.points.rows(), group_size, [&](Range group) {
    std::optional<GroupScanner>& scanner = scanners.local();
    if (!scanner) scanner.emplace(metric, targets, nearest, group_size);
    codes.local().reset(queries.slice(group).points);
    scanner->scan(queries.slice(group), codes.local(), probes.slice(group.begin, group.size()),
                  first_row + group.begin);
  });
}

void scan_in_two_steps(const Queries& queries, const BucketSet& guides, const ProbeRule& rule,
                       Nearest& chosen, const BucketSet& targets, Nearest& nearest) {
  const Index group_size = queries_in_group(queries.points.rows());
  const Metric euclidean;
  PerThread<std::optional<std::array<GroupScanner, 2>>> scanners;
  PerThread<kernels::CodedQueries> codes;
  for_blocks(queries.points.rows(), group_size, [&](Range group) {
    auto& steps = scanners.local();
    if (!steps)
      steps.emplace(std::array{GroupScanner(euclidean, guides, chosen, group_size),
                               GroupScanner(euclidean, targets, nearest, group_size)});
    const Queries some = queries.slice(group);
    codes.local().reset(some.points);
    steps->front().scan(some, codes.local(), {}, group.begin);
    const MatrixView<Row> probes = chosen.ids.view().slice(group.begin, group.size());
    rule.trim(probes, chosen.values.view().slice(group.begin, group.size()));
    steps->back().scan(some, codes.local(), probes, group.begin);
  });
}

}  // namespace flatland
