#pragma once

#include <string>
#include <vector>

#include "report/coloring.hpp"
#include "report/frame.hpp"

namespace flatland::report {

struct ClusterName {
  std::string text;
  /// In the frame, from (0, 0) to (1, 1).
  Spot place;
  /// How far its points there spread up and down, in the same units.
  double height = 0;
  /// Whether few points of other labels lie near.
  bool is_island = false;
};

/// Collective. Where each of the largest labels is both dense and unmixed. A label without such a place,
/// which a name would misrepresent, is left out.
std::vector<ClusterName> find_cluster_names(const RowSample& sample, const Frame& frame,
                                            const Coloring& coloring);

/// Moves a name a little where it would cover another, and drops it if that does not help.
void paint_cluster_names(Canvas& canvas, const std::vector<ClusterName>& names, const Box& box);

}  // namespace flatland::report
