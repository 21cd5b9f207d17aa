// Amid and Warmuth, "TriMap: Large-scale Dimensionality Reduction Using Triplets", 2019.

#include "methods/trimap.hpp"

#include <cmath>

#include "core/statistics.hpp"
#include "layout/triplet_forces.hpp"
#include "methods/local_scales.hpp"

namespace flatland {
namespace {

void trimap_parameters(Parameters& parameters) {
  parameters.take(&MethodOptions::neighbors, 12, {1, 1000});
  parameters.lower(&MethodOptions::neighbors,
                   static_cast<int>(std::max<Index>(1, parameters.most_neighbors() / 2)));
  parameters.take(&MethodOptions::outliers, 4, {1, 100});
  parameters.take(&MethodOptions::random_triplets, 3, {0, 1000});
  parameters.take(&MethodOptions::weight_temperature, 0.5, {0, 1});
  // With shorter steps, the rows of a small map stay tangled.
  constexpr double kLeastRate = 5;
  parameters.take_schedule("pca", 300, std::max(kLeastRate, map_growth(parameters.rows()) / 3));
}

Index trimap_neighbors(const MethodOptions& options) {
  return *options.neighbors + LocalScales::kExtraNeighbors;
}

/// Chooses and weighs the triplets. A row's near partners are its inliers and, in the places that are left of
/// a whole vector, random landmarks, whose triplets share the weight of the random triplets asked for.
class TripletSampler {
 public:
  TripletSampler(const Context& context, const Neighborhood& data, const MethodOptions& options)
      : data_(data),
        scales_(context, data.owners, *data.neighbors),
        landmarks_(context, *data.space),
        random_(context.random("triplets")),
        first_row_(data.owners[context.comm.rank()].begin),
        inliers_(*options.neighbors),
        near_count_(triplet_counts(options, data.owners.rows()).near),
        triplet_count_(triplet_counts(options, data.owners.rows()).triplets),
        random_share_(kPointsInTriplet * static_cast<float>(*options.random_triplets) /
                      static_cast<float>((near_count_ - inliers_) * *options.outliers)),
        temperature_(static_cast<float>(*options.weight_temperature)) {}

  TripletSet sample() const {
    const Index rows = data_.space->points.rows();
    TripletSet set{Matrix<Row>(rows, near_count_), inliers_, landmarks_.rows, Buffer<Row>(rows),
                   Matrix<kernels::TripletWeight>(rows, triplet_count_)};
    PerThread<Scratch> scratch;
    for_rows(rows, [&](Index row) {
      choose_partners(row, scratch.local(), set);
      weigh(row, scratch.local(), set.weights.row(row));
    });
    return set;
  }

 private:
  /// In the paper a random triplet moves all its points, and here only its anchor.
  static constexpr float kPointsInTriplet = 3;

  struct Scratch {
    std::vector<LocalScales::Scaled> near;
    /// The far partners, then the random near ones.
    std::vector<Row> landmarks;
    std::vector<float> distances;
  };

  void choose_partners(Index row, Scratch& scratch, TripletSet& set) const {
    const auto pool_rows = static_cast<Row>(landmarks_.rows.size());
    auto next = static_cast<Row>(random_.at(first_row_ + row).below(pool_rows));
    set.far_starts[row] = next;
    scratch.landmarks.resize(triplet_count_ + near_count_ - inliers_);
    for (Row& landmark : scratch.landmarks)
      landmark = std::exchange(next, next + 1 == pool_rows ? 0 : next + 1);
    scratch.distances.resize(scratch.landmarks.size());
    landmarks_.measure(*data_.space, row, scratch.landmarks, scratch.distances);
    for (std::size_t at = 0; at < scratch.landmarks.size(); ++at) {
      scratch.distances[at] = scales_.to_landmark(scratch.distances[at], row, scratch.landmarks[at]);
    }

    // One far landmark would otherwise outweigh all the other triplets.
    constexpr float kFarthest = 25;
    const auto few = std::span(scratch.distances).first(std::min<std::size_t>(9, scratch.distances.size()));
    const float limit = kFarthest * quantile(std::vector(few.begin(), few.end()), 0.75);
    for (float& distance : scratch.distances) distance = std::min(distance, limit);

    scales_.closest(*data_.neighbors, row, inliers_, scratch.near);
    for (std::size_t at = triplet_count_; at < scratch.landmarks.size(); ++at) {
      scratch.near.push_back({scratch.distances[at], landmarks_.rows[scratch.landmarks[at]]});
    }
    std::ranges::transform(scratch.near, set.near.row(row).begin(), &LocalScales::Scaled::row);
  }

  void weigh(Index row, const Scratch& scratch, std::span<kernels::TripletWeight> weights) const {
    constexpr float kRandomMarginScale = 0.1F;
    for (Index first = 0; first < triplet_count_; first += near_count_) {
      for (Index slot = 0; slot < near_count_; ++slot) {
        const Index at = first + slot;
        const float margin = scratch.distances[at] - scratch.near[slot].distance;
        const float weight =
            slot < inliers_
                ? tempered(margin)
                : std::copysign(random_share_ * tempered(kRandomMarginScale * std::abs(margin)), margin);
        const bool is_itself = landmarks_.rows[scratch.landmarks[at]] == first_row_ + row;
        weights[at] = kernels::triplet_weight(is_itself ? 0 : weight);
      }
    }
  }

  /// The tempered logarithm of 1 + the margin, shifted to be positive. The paper shifts by the least margin
  /// of all, which lets one odd triplet flatten every weight.
  float tempered(float margin) const {
    constexpr float kShift = 3;
    constexpr float kGreatestMargin = 1e8F;
    const float value = 1 + std::clamp(margin + kShift, 0.0F, kGreatestMargin);
    if (temperature_ == 1) return std::log(value);
    const float power = temperature_ == 0.5F ? std::sqrt(value) : std::pow(value, 1 - temperature_);
    return (power - 1) / (1 - temperature_);
  }

  const Neighborhood& data_;
  LocalScales scales_;
  Landmarks landmarks_;
  Random random_;
  Index first_row_;
  Index inliers_;
  Index near_count_;
  Index triplet_count_;
  float random_share_;
  float temperature_;
};

Objective trimap_objective(const Context& context, Neighborhood data, const MethodOptions& options) {
  TripletSet triplets = TripletSampler(context, data, options).sample();
  const Partition owners = std::exchange(data, {}).owners;
  Objective objective;
  objective.add<TripletForces>(context.comm, owners, std::move(triplets));
  const double growth = map_growth(owners.rows());
  // Far out the forces all but cancel. Full steps there would carry points on into the corners of a square.
  const double least_force =
      0.05 * static_cast<double>(triplet_counts(options, owners.rows()).triplets) / growth;
  objective.step = falling_adam(*options.learning_rate, *options.epochs, static_cast<float>(least_force));
  objective.start_radius = static_cast<float>(0.3 * growth);
  return objective;
}

}  // namespace

TripletCounts triplet_counts(const MethodOptions& options, Index rows) {
  const Index near = round_up(*options.neighbors + 1, kernels::kSliceLanes);
  // A triplet also stands in for those in which its anchor is the inlier or the outlier. Drawing more
  // outliers evens out the luck of the draw as much as those would. Small maps feel that luck most.
  return {near, near * *options.outliers * (rows <= 5000 ? 4 : 2)};
}

Method trimap_method() {
  return {.name = "trimap",
          .title = "TriMap",
          .most_dims = kernels::kMostDims,
          .needs_points = true,
          .choose_parameters = trimap_parameters,
          .neighbors_needed = trimap_neighbors,
          .objective = trimap_objective};
}

}  // namespace flatland
