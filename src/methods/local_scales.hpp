#pragma once

#include "comm/nearby_values.hpp"
#include "methods/method.hpp"

namespace flatland {

/// TriMap's and PaCMAP's measure of closeness: the squared distance over the two points' local scales, each
/// the mean distance to the third, fourth and fifth neighbour.
class LocalScales {
 public:
  /// The closest neighbours by this measure are chosen from this many more by distance. The packages take
  /// 50, but in many dimensions that favours lonely rows, whose scales are large.
  static constexpr Index kExtraNeighbors = 24;

  /// Collective.
  LocalScales(const Context& context, const Partition& owners, const Neighbors& neighbors);
  LocalScales(const LocalScales&) = delete;
  LocalScales& operator=(const LocalScales&) = delete;

  /// For the distance from one of this rank's rows to one of the Landmarks, by its place among them.
  float to_landmark(float distance, Index own_row, Row landmark) const {
    return scaled(distance, own_row, of_landmarks_(landmark, 0));
  }

  struct Scaled {
    float distance;
    Row row;
  };
  /// Replaces the list with the `count` closest neighbours of one of this rank's rows.
  void closest(const Neighbors& neighbors, Index own_row, Index count, std::vector<Scaled>& list) const;

 private:
  float scaled(float distance, Index own_row, float other) const {
    return (distance * own_[own_row]) * (distance * other);
  }

  // All three hold the inverses of scales.
  Buffer<float> own_;
  NearbyValues<float> of_neighbors_;
  Matrix<float> of_landmarks_;
};

/// A fixed sample of the points that every rank holds, from which far partners are drawn.
struct Landmarks {
  std::vector<Row> rows;
  Matrix<float> points;

  /// Collective.
  Landmarks(const Context& context, const Space& space);

  /// The distances from one of this rank's rows to the chosen landmarks.
  void measure(const Space& space, Index own_row, std::span<const Row> chosen,
               std::span<float> distances) const;
};

}  // namespace flatland
