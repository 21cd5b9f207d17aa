#pragma once

#include "neighbors/bucket_set.hpp"
#include "neighbors/metric.hpp"
#include "neighbors/probes.hpp"
#include "neighbors/shortlist.hpp"

namespace flatland {

struct Queries {
  MatrixView<const float> points;
  /// They break ties.
  std::span<const Row> ids;
  /// Whether a query is itself the candidate with its id, and so to be left out.
  bool among_candidates = false;
  /// Whether Euclidean distances may be off by about 0.5%, which saves reading the candidates' rows.
  bool estimates_suffice = false;

  Queries slice(Range rows) const {
    return {points.slice(rows.begin, rows.size()), ids.subspan(rows.begin, rows.size()), among_candidates,
            estimates_suffice};
  }
};

/// Merges into `nearest`, from its row `first_row` on, the candidates in those visited buckets that `targets`
/// holds.
///
/// A candidate's value, true or estimated, depends on the query and its bucket alone, and the 8-bit kernel
/// rules out only those that cannot be among the nearest. So it does not matter how buckets are spread over
/// calls.
void scan(const Metric& metric, const Queries& queries, Probes probes, const BucketSet& targets,
          Nearest& nearest, Index first_row = 0);

/// Scans all of `guides` for `chosen`, whose ids the rule then trims to the probes of a scan of `targets`.
/// Both are Euclidean. A query is read and coded once for the two.
void scan_in_two_steps(const Queries& queries, const BucketSet& guides, const ProbeRule& rule,
                       Nearest& chosen, const BucketSet& targets, Nearest& nearest);

}  // namespace flatland
