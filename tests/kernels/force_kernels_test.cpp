#include <cmath>
#include <functional>
#include <numeric>

#include "kernels/density.hpp"
#include "kernels/splines.hpp"
#include "kernels/steps.hpp"
#include "kernels/triplets.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/instruction_sets.hpp"

namespace flatland::kernels {
using namespace testing;
namespace {

/// Row 0 of some random points is the anchor, and the others are its partners.
struct Scene {
  static constexpr Index kPartners = 43;
  Matrix<float> points;
  Matrix<float> pool;
  /// A step for each partner, of which the last lane in use reads the anchor's.
  Buffer<Row> ends;
  Buffer<float> weights;
  Slice slice{.lanes = kSliceLanes - 2, .steps = kPartners};

  explicit Scene(Index dims)
      : points(noise(kPartners + 1, dims)),
        pool(dims, kPartners + kSliceLanes, 0.0F),
        ends(kPartners * kSliceLanes, 1),
        weights(ends.size(), kNoPair) {
    for (Index at = 0; at < kPartners; ++at) {
      for (Index dim = 0; dim < dims; ++dim) pool(dim, at) = points(at + 1, dim);
      ends[at * kSliceLanes + slice.lanes - 1] = static_cast<Row>(at + 1);
      weights[at * kSliceLanes + slice.lanes - 1] = weight(at);
    }
  }

  static float weight(Index partner) { return 0.5F + 0.01F * static_cast<float>(partner); }

  Pairs pairs() const {
    return {points.view().slice(0, 1), {&slice, 1}, kSliceLanes, weights.data(), points, ends.data()};
  }

  /// Checks that `force` is minus the gradient of `loss`, a function of the squared distances to the
  /// partners.
  void check(const Matrix<float>& force, const std::function<double(const std::vector<double>&)>& loss,
             double tolerance = 3e-3) const {
    const auto loss_at = [&](Index dim, double step) {
      std::vector<double> squares(kPartners);
      for (Index at = 0; at < kPartners; ++at) {
        const double gap = double{points(0, dim)} - points(at + 1, dim);
        squares[at] = squared_distance(points.row(0), points.row(at + 1)) + step * (2 * gap + step);
      }
      return loss(squares);
    };
    for (Index dim = 0; dim < points.cols(); ++dim) {
      CHECK(force(0, dim) ==
            Approx((loss_at(dim, -1e-5) - loss_at(dim, 1e-5)) / 2e-5).epsilon(tolerance).margin(3e-3));
    }
  }

  static double sum(const std::vector<double>& squares, const std::function<double(double)>& term) {
    double total = 0;
    for (Index at = 0; at < kPartners; ++at) total += weight(at) * term(squares[at]);
    return total;
  }
};

constexpr float kA = 1.577F;
constexpr float kB = 0.895F;
constexpr float kNoClip = 1e9F;

double umap_q(double s) {
  return 1 / (1 + kA * std::pow(s, kB));
}

struct LawCase {
  const char* name;
  PairLaw law;
  float strength;
  double (*loss)(double s);
};

constexpr std::array<LawCase, 8> kLawCases{{
    {"spring", {}, 2, [](double s) { return s; }},
    {"t-SNE and LargeVis attraction", {PairLaw::kCauchy}, 2, [](double s) { return std::log(1 + s); }},
    {"t-SNE attraction, dof 0.5",
     {PairLaw::kCauchy, 2},
     2,
     [](double s) { return 0.5 * std::log(1 + 2 * s); }},
    {"t-SNE repulsion, dof 0.5",
     {PairLaw::kStudent, 2, 1.5F},
     -2,
     [](double s) { return std::pow(1 + 2 * s, -0.5); }},
    {"PaCMAP near pair",
     {PairLaw::kSquaredCauchy, 1 / 11.0F},
     20 / 121.0F,
     [](double s) { return (1 + s) / (11 + s); }},
    {"UMAP attraction",
     {PairLaw::kUmapAttraction, kA, kB},
     2 * kB,
     [](double s) { return -std::log(umap_q(s)); }},
    {"UMAP repulsion",
     {PairLaw::kUmapRepulsion, kA, kB},
     -2 * kB,
     [](double s) { return -std::log(1 - umap_q(s)); }},
    // -log(1 - q) with the published 0.1 added to s.
    {"LargeVis repulsion",
     {PairLaw::kLargeVisRepulsion},
     -2,
     [](double s) { return std::log((1 + s) / (0.1 + s)) / 0.9; }},
}};

}  // namespace

TEST_CASE("each pair force is minus the gradient of its loss") {
  const Index dims = GENERATE(1, 2, 3, 5);
  on_each_instruction_set([&] {
    Scene scene(dims);
    // From one side the errors of UMAP's power cannot outweigh a sum that cancels.
    scene.points(0, 0) = 4;
    for (const LawCase& each : kLawCases) {
      CAPTURE(each.name, dims);
      Matrix<float> force(1, dims, 0.0F);
      add_pair_forces(each.law, scene.pairs(), &each.strength, force);
      // UMAP's power is taken to 1%.
      scene.check(
          force, [&](const auto& squares) { return Scene::sum(squares, each.loss); },
          each.law.b == kB ? 1e-2 : 3e-3);
    }
  });
}

TEST_CASE("UMAP's power keeps its stated precision at every scale") {
  const float b = GENERATE(0.79F, kB, 1.0F, 1.93F);
  on_each_instruction_set([&] {
    const Matrix<float> origin(1, 1, 0.0F);
    const Buffer<float> weights(kSliceLanes, 1.0F);
    const Slice slice{.lanes = 1, .steps = 1};
    for (int step = 0; step < 500; ++step) {
      const double gap = 1e-4 * std::pow(1.05, step);
      const Matrix<float> partner(1, 1 + kSliceLanes, static_cast<float>(gap));
      float found = 0;
      sum_pair_law({PairLaw::kUmapAttraction, kA, b}, {origin, {&slice, 1}, 1, weights.data(), partner},
                   &found);
      const double expected = kA * std::pow(gap * gap, b - 1) / (1 + kA * std::pow(gap * gap, b));
      REQUIRE(found == Approx(expected).epsilon(0.008 + 0.031 * std::abs(b - 1)));
    }
  });
}

TEST_CASE("each lane sums a law over its own run of a pool") {
  on_each_instruction_set([] {
    const Scene scene(2);
    const Buffer<float> weights(scene.pool.cols(), 2.0F);
    Slice slice{.lanes = 11, .steps = 5, .first = 4};
    std::iota(slice.anchors.begin(), slice.anchors.begin() + slice.lanes, 0);
    std::vector<float> sums(slice.lanes, 1);
    sum_pair_law({PairLaw::kCauchy},
                 {scene.points.view().slice(0, slice.lanes), {&slice, 1}, 3, weights.data(), scene.pool},
                 sums.data());
    for (Index lane = 0; lane < slice.lanes; ++lane) {
      double expected = 1;
      for (Index step = 0; step < slice.steps; ++step)
        expected +=
            2 / (1 + squared_distance(scene.points.row(lane), scene.points.row(1 + 4 + 3 * step + lane)));
      CHECK(sums[lane] == Approx(expected));
    }
  });
}

TEST_CASE("within its core a repulsion falls in a straight line to zero") {
  on_each_instruction_set([] {
    const Matrix<float> origin(1, 1, 0.0F);
    const Buffer<float> weights(kSliceLanes, 1.0F);
    const Slice slice{.lanes = 1, .steps = 1};
    const float strength = -1;
    for (const float gap : {0.0F, 0.1F, 0.5F}) {
      const Matrix<float> partner(1, 1 + kSliceLanes, gap);
      Matrix<float> force(1, 1, 0.0F);
      add_pair_forces({.kind = PairLaw::kLargeVisRepulsion, .core = 0.4F},
                      {origin, {&slice, 1}, 1, weights.data(), partner}, &strength, force);
      CHECK(force(0, 0) == Approx(-gap / (0.5 * 1.4)));
    }
  });
}

TEST_CASE("the triplet force is minus the gradient of TriMap's loss, in each of a point's three roles") {
  constexpr Index kInliers = 11;
  const Index dims = GENERATE(2, 3, 4);
  // Sixteenths, which a stored weight holds exactly.
  Matrix<float> weights = noise(1, 32, 5);
  for (float& weight : weights.values()) weight = std::round(16 * weight) / 16;
  Matrix<TripletWeight> stored(1, 32);
  std::ranges::transform(weights.values(), stored.data(), triplet_weight);
  const Row far_start = 7;
  // More than two rounds of the inliers' places.
  const std::array<Index, 2> lister_starts{3, 3 + 2 * kInliers + 2};
  Buffer<Row> listers(lister_starts[1] + kSliceLanes);
  std::iota(listers.begin(), listers.end(), 1);
  const Scene scene(dims);
  Matrix<float> far(dims + 1, scene.pool.cols(), 0.6F);
  std::ranges::copy(scene.pool.values(), far.data());
  Matrix<Row> near(1, 16);
  std::iota(near.data(), near.data() + near.size(), 1);
  const auto loss = [&](const std::vector<double>& squares) {
    const auto triplet = [](double s_near, double s_far) { return (1 + s_near) / (2 + s_near + s_far); };
    double sum = 0;
    for (Index at = 0; at < 32; ++at) {
      const Index slot = at % 16;
      sum += weights(0, at) * triplet(squares[slot], squares[far_start + at]);
      if (slot >= kInliers) continue;
      sum += weights(0, at) * triplet(0.6, squares[far_start + at]);
      for (Index place = lister_starts[0] + slot; place < lister_starts[1]; place += kInliers) {
        const double between =
            squared_distance(scene.points.row(listers[place]), scene.points.row(far_start + at + 1));
        sum += weights(0, at) * triplet(squares[listers[place] - 1], between);
      }
    }
    return sum;
  };
  on_each_instruction_set([&] {
    Matrix<float> force(1, dims, 0.0F);
    add_triplet_forces({scene.pairs().anchors, near, kInliers, listers, lister_starts, scene.points, far,
                        &far_start, stored},
                       force);
    scene.check(force, loss);
  });
}

TEST_CASE("densMAP's sums and force agree with their definitions") {
  const PairLaw law{.a = kA, .b = kB};
  on_each_instruction_set([&] {
    const Scene scene(3);
    const Scene factors(2);
    Matrix<float> sums(1, 2, 0.0F);
    sum_similarities(law, scene.pairs(), sums);
    Matrix<float> force(1, 3, 0.0F);
    add_density_forces(law, scene.pairs(), {factors.points, factors.points, kNoClip}, force);
    scene.check(force, [&](const auto& squares) {
      std::array<double, 3> totals{};
      for (Index at = 0; at < Scene::kPartners; ++at) {
        const auto both = [&](Index col) { return factors.points(0, col) + factors.points(at + 1, col); };
        totals[0] += umap_q(squares[at]);
        totals[1] += umap_q(squares[at]) * squares[at];
        totals[2] += (both(0) * squares[at] - both(1)) * umap_q(squares[at]);
      }
      CHECK(sums(0, 0) == Approx(totals[0]).epsilon(1e-3));
      CHECK(sums(0, 1) == Approx(totals[1]).epsilon(1e-3));
      return totals[2];
    });
  });
}

TEST_CASE("steps follow their rules") {
  on_each_instruction_set([] {
    const auto step_from = [](Step step, float force, float velocity, float scale) {
      std::vector<float> place(19, 0);
      std::vector<float> velocities(19, velocity);
      std::vector<float> scales(19, scale);
      take_step(step,
                {19, std::vector<float>(19, force).data(), place.data(), velocities.data(), scales.data()});
      REQUIRE(place.front() == place.back());
      return place.back();
    };
    CHECK(step_from({Step::kAdam, 2, 0.5F, 0.9F}, 3, 1, 9) == Approx(2 * 2 / 3.0));
    CHECK(step_from({Step::kAdam, 2, 0, 0, 4}, 3, 1, 9) == Approx(2 * 3 / 5.0));
    const Step gains{.rule = Step::kGains, .rate = 1, .momentum = 0.5F, .longest = 5};
    CHECK(step_from(gains, 1, 2, 0) == Approx(1 + 1.2));
    CHECK(step_from(gains, -1, 2, 0) == Approx(1 - 0.81));
    CHECK(step_from(gains, 100, 2, 0) == 5);
  });
}

TEST_CASE("splines keep mass and its centre, and differentiate a plane") {
  const GridFrame frame{{-1, -1, -1}, {1, 8, 64}, 2};
  const Matrix<float> point(Buffer<float>{0.3F, -0.6F, 0.85F}, 1, 3);
  const auto coordinate = [&](Index node, Index dim) {
    return (node / frame.strides[dim] % 8 - 1) / 2.0 - 1;
  };
  on_each_instruction_set([&] {
    std::vector<double> masses(512, 0.0);
    deposit_masses(frame, point, nullptr, FixedPoint(1), masses.data());
    std::vector<float> plane(512, 0);
    for (Index dim = 0; dim < 3; ++dim) {
      double centre = 0;
      for (Index node = 0; node < 512; ++node) {
        centre += masses[node] * coordinate(node, dim);
        plane[node] += static_cast<float>((dim + 1) * coordinate(node, dim));
      }
      CHECK(centre == Approx(point(0, dim)));
    }
    CHECK(std::reduce(masses.begin(), masses.end()) == Approx(1));
    Matrix<float> gradient(1, 3, 0.0F);
    add_spline_gradients(frame, plane.data(), point, nullptr, 10, gradient);
    for (Index dim = 0; dim < 3; ++dim) CHECK(gradient(0, dim) == Approx(10 * (dim + 1)));

    std::vector<float> filtered(32, 1);
    apply_stencil({std::vector<float>{3, 2}, 8, true}, &plane[64], 32, filtered.data());
    CHECK(filtered[31] == Approx(1 + 3 * plane[95] + 2 * (plane[87] + plane[103])));
  });
}

}  // namespace flatland::kernels
