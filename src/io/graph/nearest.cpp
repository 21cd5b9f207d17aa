#include "io/graph/nearest.hpp"

#include <algorithm>
#include <limits>

#include "core/fail.hpp"
#include "io/values/points.hpp"

namespace flatland::io {
namespace {

// Distances that were computed from dot products are not quite zero where they should be.
constexpr double kRoundingBelowZero = 1e-5;
constexpr double kRoundingOnDiagonal = 1e-2;

/// Collective. The fewest distances to other rows that any row stores. Refuses a matrix of similarities.
Index count_stored_distances(const Comm& comm, const Points& distances, Index first,
                             const std::string& place) {
  Index count = distances.cols();
  comm.together([&] {
    for (Index row = 0; row < distances.rows(); ++row) {
      Index others = 0;
      double own = 0;
      double least = std::numeric_limits<double>::infinity();
      for_stored(distances, row, [&](Row col, double value) {
        if (col == first + row) {
          own = value;
        } else {
          least = std::min(least, value);
          ++others;
        }
      });
      if (own > least && own > kRoundingOnDiagonal) {
        fail("{}: row {} is {} from itself, and nearer to another: these are not distances", place,
             first + row + 1, own);
      }
      count = std::min(count, others);
    }
  });
  return comm.min(count);
}

}  // namespace

Neighbors keep_nearest(const Comm& comm, Index rows, Index count, const std::string& place,
                       const CandidateLister& list) {
  const Index first = comm.partition(rows)[comm.rank()].begin;
  if (count < 1) fail("{}: some row has no neighbour", place);
  Neighbors nearest{Matrix<Row>(rows, count), Matrix<float>(rows, count), std::nullopt};
  const auto fill_row = [&](Index row, std::vector<Candidate>& candidates) {
    candidates.clear();
    list(row, candidates);
    std::erase_if(candidates, [&](const Candidate& candidate) { return candidate.index == first + row; });
    for (Candidate& candidate : candidates) {
      if (candidate.distance >= -kRoundingBelowZero) candidate.distance = std::max(candidate.distance, 0.0);
      if (candidate.distance >= 0 && candidate.distance <= std::numeric_limits<float>::max()) continue;
      fail("{}: row {} has the distance {}, which is negative or too large", place, first + row + 1,
           candidate.distance);
    }
    std::partial_sort(candidates.begin(), candidates.begin() + count, candidates.end());
    for (Index at = 0; at < count; ++at) {
      nearest.indices(row, at) = candidates[at].index;
      nearest.distances(row, at) = static_cast<float>(candidates[at].distance);
    }
  };
  comm.together([&] {
    std::vector<Candidate> candidates;
    for (Index row = 0; row < rows; ++row) fill_row(row, candidates);
  });
  return nearest;
}

Neighbors nearest_in_square(const Context& context, const Points& distances, Index most,
                            const std::string& place) {
  const Comm& comm = context.comm;
  const Partition owners = comm.partition(distances.rows());
  const Index first = owners[comm.rank()].begin;
  if (owners.rows() != distances.cols()) {
    fail("{} is {} x {}, but a matrix of distances is square", place, owners.rows(), distances.cols());
  }
  const Index count = std::min(most, count_stored_distances(comm, distances, first, place));
  const Random ties = context.random("ties");
  const auto list = [&](Index row, std::vector<Candidate>& candidates) {
    const Random of_row = ties.at(first + row);
    for_stored(distances, row,
               [&](Row col, double value) { candidates.push_back({value, of_row.at(col).bits(), col}); });
  };
  return keep_nearest(comm, distances.rows(), count, place, list);
}

Neighbors nearest_in_distances(const Context& context, const Input& distances, Index count) {
  distances.require_points("a matrix of distances");
  Neighbors nearest = nearest_in_square(context, distances.points, count, distances.source);
  if (!distances.points.is_sparse()) nearest.recall = 1;
  return nearest;
}

}  // namespace flatland::io
