#include "app/sizing/memory_model.hpp"

#include <algorithm>
#include <cmath>

#include "app/sizing/byte_sizes.hpp"
#include "comm/handover.hpp"
#include "core/parallel.hpp"
#include "flatland/embed.hpp"
#include "kernels/triplets.hpp"
#include "methods/method.hpp"
#include "methods/trimap.hpp"
#include "neighbors/bucketed.hpp"

namespace flatland::app {
namespace {

constexpr double kFloatBytes = 4;
/// A row number, and a distance or a weight.
constexpr double kEdgeBytes = 8;

double neighbors_of(const MethodOptions& options) {
  return static_cast<double>(neighbors_needed(options));
}

/// The sizes of one rank's arrays, in bytes.
class RankMemory {
 public:
  RankMemory(const io::Shape& shape, const Workload& work, Index ranks)
      : work_(work),
        all_rows_(static_cast<double>(shape.rows)),
        rows_(all_rows_ / static_cast<double>(ranks)),
        ranks_(ranks),
        input_(static_cast<double>(shape.stored) * static_cast<double>(shape.value_bytes) /
               static_cast<double>(ranks)),
        cols_(static_cast<double>(columns_of(shape, work.space))),
        is_reduced_(columns_of(shape, work.space) < shape.cols),
        is_ordered_in_place_(ranks == 1 && (is_reduced_ || shape.value_bytes == sizeof(float))),
        points_(rows_ * cols_ * kFloatBytes),
        basis_(static_cast<double>(shape.cols) * (cols_ + 16) * sizeof(double) * (8 + thread_count())),
        neighbors_(rows_ * static_cast<double>(work.neighbors) * kEdgeBytes) {}

  /// The program, MPI, labels and row numbers.
  double always() const { return (is_alone() ? 30 : 33) * kBytesInMib + 16 * rows_; }

  std::vector<PhaseMemory> phases() const {
    std::vector<PhaseMemory> phases{{"read", input_}};
    if (work_.neighbors == 0 || !work_.searches) {
      phases.push_back({"reduce", input_ + points_});
    } else {
      phases.push_back({"reduce", input_ + (is_reduced_ ? points_ + basis_ : 0)});
      phases.push_back({"bucket", (is_reduced_ ? points_ : input_) + std::max(ordering(), training())});
      phases.push_back({"neighbors", search()});
    }
    double most_weights = 0;
    double most_epochs = 0;
    for (const MethodOptions& map : work_.maps) {
      if (neighbors_of(map) == 0) continue;
      most_weights = std::max(most_weights, weights(map));
      most_epochs = std::max(most_epochs, epochs(map));
    }
    if (most_weights > 0) phases.insert(phases.end(), {{"weights", most_weights}, {"epochs", most_epochs}});
    return phases;
  }

 private:
  bool is_alone() const { return ranks_ == 1; }

  static Index columns_of(const io::Shape& shape, const SpaceOptions& space) {
    const double values = static_cast<double>(shape.rows) * static_cast<double>(shape.cols);
    return working_columns(shape.rows, shape.cols, static_cast<double>(shape.stored) / values, space);
  }

  CentrePlan centre_plan() const {
    return plan_centres(static_cast<Index>(all_rows_), static_cast<Index>(cols_), ranks_);
  }

  double kept_centres() const { return rows_ * static_cast<double>(centre_plan().kept) * kEdgeBytes; }

  /// A rank's own share, and its share of its team's as floats and as codes.
  double centroids() const {
    const CentrePlan plan = centre_plan();
    return static_cast<double>(plan.count) * cols_ *
           (kFloatBytes / static_cast<double>(ranks_) + (kFloatBytes + 1) / plan.team_size);
  }

  /// Up to an eighth of the rows train the centroids, and travel to their owners.
  double training() const { return points_ / 8 * (is_alone() ? 1 : 3) + 2 * centroids(); }

  double ordering() const {
    const double copies = is_ordered_in_place_ ? 2 * kept_centres() : points_ + kept_centres();
    return copies + centroids();
  }

  double search() const {
    const double codes = 0.3 * points_ + 8 * rows_;
    // Up to a quarter of a share is borrowed at a time, with a copy in each direction while it travels.
    const double borrowed = is_alone() ? 0 : 0.55 * points_;
    const double guests = is_alone() ? 0 : (points_ + neighbors_) / Handover::kPartsOfShare;
    const double probes = std::min(rows_ * 24, 0x1p22) * kEdgeBytes;
    return points_ + codes + borrowed + guests + neighbors_ + probes + centroids() + kept_centres();
  }

  double kept_for_other_maps() const { return work_.maps.size() > 1 ? points_ + neighbors_ : 0; }

  /// The edges that a method gives its rows, before the reverse ones are added.
  double directed(const MethodOptions& map) const {
    // Gaussian weights drop their faintest edges.
    constexpr double kKeptShare = 0.45;
    return rows_ * kEdgeBytes * (map.perplexity ? kKeptShare * neighbors_of(map) : map.neighbors.value_or(0));
  }

  /// What the forces hold through the epochs.
  double objective(const MethodOptions& map) const {
    // Reverse edges add from a half (images) to nearly all again (noise).
    if (!map.outliers) return 1.8 * directed(map);
    const TripletCounts counts = triplet_counts(map, static_cast<Index>(all_rows_));
    return rows_ * (static_cast<double>(counts.near + *map.neighbors + 3) * kFloatBytes +
                    static_cast<double>(counts.triplets) * sizeof(kernels::TripletWeight));
  }

  double weights(const MethodOptions& map) const {
    const bool needs_points = find_method(map.method).needs_points;
    const bool keeps_points = needs_points || work_.maps.size() > 1;
    const double weighing =
        neighbors_ + (keeps_points ? points_ : 0) + (needs_points ? objective(map) : 1.5 * directed(map));
    // Both directions of every edge are listed, and then merged into the graph.
    const double symmetrising = map.outliers ? 0 : kept_for_other_maps() + 2 * directed(map) + objective(map);
    return std::max({points_ + neighbors_, weighing, symmetrising}) + rows_ * map.dims * kFloatBytes;
  }

  double epochs(const MethodOptions& map) const {
    // At worst every row is in the allreduce, and MPI holds a copy.
    const double reduced_rows = is_alone() ? 0 : 2 * all_rows_;
    const double known_rows =
        map.exchange == "halo" ? std::min(all_rows_, 1.5 * rows_) : rows_ + reduced_rows;
    // Two arrays for the rows that a rank gives to a quicker one, or takes from a slower.
    const double relieved_rows = is_alone() ? 0 : 2 * rows_;
    // Coordinates, and the optimiser's two memories.
    const double state = (3 * rows_ + known_rows + relieved_rows) * map.dims * kFloatBytes;
    return kept_for_other_maps() + objective(map) + state;
  }

  const Workload& work_;
  double all_rows_;
  double rows_;
  Index ranks_;
  double input_;
  double cols_;
  bool is_reduced_;
  bool is_ordered_in_place_;
  double points_;
  /// PCA holds eight copies of its axes and one for each thread, with some axes to spare.
  double basis_;
  double neighbors_;
};

}  // namespace

MemoryModel::MemoryModel(const io::Shape& shape, Workload workload)
    : shape_(shape), workload_(std::move(workload)) {
  for (MethodOptions& map : workload_.maps) {
    map = resolve(map, std::clamp<Index>(shape.rows, 2, kMaxRows));
    workload_.neighbors = std::max(workload_.neighbors, static_cast<Index>(neighbors_of(map)));
  }
  workload_.neighbors = std::min(workload_.neighbors, shape.rows);
}

std::vector<PhaseMemory> MemoryModel::phases(Index ranks) const {
  const RankMemory rank(shape_, workload_, ranks);
  std::vector<PhaseMemory> phases = rank.phases();
  for (PhaseMemory& phase : phases) phase.bytes += rank.always();
  return phases;
}

double MemoryModel::peak(Index ranks) const {
  return std::ranges::max(phases(ranks), {}, &PhaseMemory::bytes).bytes;
}

std::optional<Index> MemoryModel::nodes_needed(double node_bytes, Index ranks_per_node) const {
  const auto fits = [&](Index nodes) {
    return peak(nodes * ranks_per_node) * static_cast<double>(ranks_per_node) <= node_bytes;
  };
  // One rank alone holds less in full than each of many, so only from two nodes up do more always help.
  if (fits(1)) return 1;
  Index too_few = 1;
  Index enough = Index{1} << 20;
  if (!fits(enough)) return std::nullopt;
  while (enough - too_few > 1) {
    const Index middle = (too_few + enough) / 2;
    (fits(middle) ? enough : too_few) = middle;
  }
  return enough;
}

}  // namespace flatland::app
