#include "neighbors/scan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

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
  std::span<float> estimates;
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

  void scan(const Queries& queries, Probes probes, Index first_row) {
    queries_ = queries;
    first_row_ = first_row;
    coded_.reset(queries.points);
    trust_ = trust_for(metric_, queries);
    lists_.assign(queries.points.rows(), std::nullopt);
    if (probes.cols() == 0) {
      const Buffer<Row> everyone = numbers_of({0, queries.points.rows()});
      for (const Row place : by_coding(numbers_of({0, std::ssize(targets_.buckets())})))
        visit(targets_.buckets()[place], everyone);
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
      for (Index col = columns.begin; col < columns.end; ++col) {
        const Row place = targets_.place_of(probes(query, col));
        if (place == BucketSet::kAbsent) continue;
        if (visitors_[place].empty()) visited.push_back(place);
        visitors_[place].push_back(query);
      }
    }
    for (const Row place : by_coding(std::move(visited))) {
      visit(targets_.buckets()[place], visitors_[place]);
      visitors_[place] = std::vector<Row>();
    }
  }

  void visit(const Bucket& bucket, std::span<const Row> visitors) {
    for (Index first = 0; first < std::ssize(visitors); first += kernels::kPanelQueries) {
      const auto some =
          visitors.subspan(first, std::min(kernels::kPanelQueries, std::ssize(visitors) - first));
      const kernels::Blurs blurs = estimate_distances(coded_, some, bucket.panel, estimates_.data());
      for (Index at = 0; at < std::ssize(some); ++at) {
        const auto estimates =
            std::span(estimates_).subspan(at * bucket.panel.padded_rows(), bucket.panel.rows);
        sift({some[at], bucket, estimates, squared(blurs[at] * trust_.least_distance),
              blurs[at] * trust_.margin});
      }
    }
  }

  void sift(const Visit& visit) {
    Shortlist& list = list_of(visit.query);
    if (list.limit() == std::numeric_limits<float>::max() && std::ssize(visit.estimates) > k_ + k_ / 4 + 2) {
      // With no limit yet, the most promising candidates set one.
      const Index wanted = k_ + (queries_.among_candidates ? 1 : 0);
      const float promising = kernels::limit_for_count(visit.estimates, wanted, wanted + k_ / 8 + 2);
      offer_within(promising, visit, list);
      list.tighten(sort_space_);
    }
    const float reach = metric_.euclidean_reach(list.limit(), queries_.points.row(visit.query));
    offer_within(std::max(reach, std::min(kernels::blurred_reach(reach, visit.margin), visit.trusted_from)),
                 visit, list);
  }

  /// Offers the candidates whose estimate is within reach, and strikes those estimates out.
  void offer_within(float reach, const Visit& visit, Shortlist& list) {
    std::span<Row> places(places_.data(), kernels::places_at_most(visit.estimates, reach, places_.data()));
    if (list.limit() == 0) places = places.first(list.drop_losing_ties(places, visit.bucket.first_id));
    for (std::size_t first = 0; first < places.size(); first += Shortlist::kMostOffered) {
      const auto some =
          places.subspan(first, std::min<std::size_t>(Shortlist::kMostOffered, places.size() - first));
      offer_measured(offer_trusted(some, visit, list), visit, list);
    }
  }

  /// Returns the places whose estimates are not trusted.
  std::span<const Row> offer_trusted(std::span<Row> places, const Visit& visit, Shortlist& list) {
    const Row excluded = queries_.among_candidates ? queries_.ids[visit.query] : BucketSet::kAbsent;
    const Row first_id = visit.bucket.first_id;
    std::size_t doubted = 0;
    list.offer(std::ssize(places), sort_space_, [&, visit](Index at) {
      const Row place = places[at];
      const float estimate = std::exchange(visit.estimates[place], std::numeric_limits<float>::quiet_NaN());
      const bool is_other = first_id + place != excluded;
      const bool is_trusted = estimate > visit.trusted_from;
      places[doubted] = place;
      doubted_estimates_[doubted] = estimate;
      doubted += static_cast<int>(is_other) & static_cast<int>(!is_trusted);
      return Shortlist::Candidate{first_id + place, estimate, is_other && is_trusted};
    });
    return places.first(doubted);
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
      values[at] = std::max(values[at], kernels::least_reach(doubted_estimates_[at], visit.margin));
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
  kernels::CodedQueries coded_;
  Buffer<float> estimates_;
  Buffer<Row> places_;
  std::array<float, Shortlist::kMostOffered> doubted_estimates_{};
};

}  // namespace

void scan(const Metric& metric, const Queries& queries, Probes probes, const BucketSet& targets,
          Nearest& nearest, Index first_row) {
  const Index count = queries.points.rows();
  const Index group_size = std::clamp<Index>(divide_up(count, Index{2} * thread_count()), 16, 1024);
  PerThread<std::optional<GroupScanner>> scanners;
  for_blocks(count, group_size, [&](Range group) {
    std::optional<GroupScanner>& scanner = scanners.local();
    if (!scanner) scanner.emplace(metric, targets, nearest, group_size);
    scanner->scan(queries.slice(group), probes.slice(group.begin, group.size()), first_row + group.begin);
  });
}

}  // namespace flatland
