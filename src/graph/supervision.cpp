#include "graph/supervision.hpp"

#include <algorithm>
#include <cmath>

#include "comm/nearby_values.hpp"
#include "core/parallel.hpp"
#include "graph/symmetrize.hpp"

namespace flatland {

Graph weaken_across_classes(const Comm& comm, const Partition& owners, Graph fuzzy,
                            std::span<const std::int32_t> classes, double target_weight) {
  const NearbyValues<std::int32_t> class_of(comm, owners, classes, fuzzy.columns);
  const auto across = static_cast<float>(std::exp(-std::min(2.5 / (1 - target_weight), 50.0)));
  const float unknown = std::exp(-1.0F);
  for_rows(fuzzy.rows(), [&](Index row) {
    float strongest = 0;
    for (Index at = fuzzy.offsets[row]; at < fuzzy.offsets[row + 1]; ++at) {
      const std::int32_t other = class_of[fuzzy.columns[at]];
      if (classes[row] < 0 || other < 0) {
        fuzzy.values[at] *= unknown;
      } else if (classes[row] != other) {
        fuzzy.values[at] *= across;
      }
      strongest = std::max(strongest, fuzzy.values[at]);
    }
    // Every row keeps one certain edge.
    for (float& weight : weights_of(fuzzy, row)) weight = strongest > 0 ? weight / strongest : 0;
  });
  return symmetrize(comm, owners, std::move(fuzzy), Combine::kFuzzyUnion);
}

}  // namespace flatland
