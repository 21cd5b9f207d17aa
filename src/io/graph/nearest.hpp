#pragma once

#include <functional>

#include "io/input.hpp"

namespace flatland::io {

struct Candidate {
  double distance;
  /// Decides between equal distances.
  std::uint64_t tie;
  Row index;

  auto operator<=>(const Candidate&) const = default;
};

using CandidateLister = std::function<void(Index row, std::vector<Candidate>& candidates)>;

/// Collective. The `count` nearest of each row's candidates, without the row itself.
Neighbors keep_nearest(const Comm& comm, Index rows, Index count, const std::string& place,
                       const CandidateLister& list);

/// Collective. Up to `most` neighbours of each row in a square matrix of distances.
Neighbors nearest_in_square(const Context& context, const Points& distances, Index most,
                            const std::string& place);

}  // namespace flatland::io
