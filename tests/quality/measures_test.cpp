#include <array>
#include <cmath>

#include "plain.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/ranks.hpp"

namespace flatland {
using namespace testing;

TEST_CASE("the measures equal their definitions, on every instruction set") {
  ScoreOptions options;
  options.metric = GENERATE("euclidean", "manhattan", "cosine");
  options.clump_radius = options.metric == "manhattan" ? "printed" : "scale-free";
  options.neighbors = options.metric == "cosine" ? 7 : 15;
  const Matrix<float> points = blobs(203, 9, 5);
  const Matrix<float> map = rough_map(points, 2);
  const Labels labels = cyclic_labels(203, 5);
  const auto expected = plain_scores(points, map, labels, options);
  on_each_instruction_set([&] {
    const Scores scores = score(MPI_COMM_SELF, map.view(), labels, points.view(), options);
    for (const auto& entry : expected) {
      INFO(entry.first << " under " << options.metric);
      CHECK(scores.value(entry.first).value() == Approx(entry.second).margin(1e-5));
    }
    for (const Score& each : scores.measures) CHECK(!each.standard_error);
  });
}

TEST_CASE("large classes get the same silhouette, with or without a far row") {
  Matrix<float> map = rough_map(blobs(1300, 4, 2), 2);
  map(7, 0) += GENERATE(0.0F, 1e9F);
  const Labels labels = cyclic_labels(1300, GENERATE(2, 5));
  double expected = 0;
  for (Index row = 0; row < map.rows(); ++row) {
    const Index classes = std::ssize(labels.names);
    std::vector<double> means(classes, 0.0);
    for (Index other = 0; other < map.rows(); ++other) {
      const Index others = map.rows() / classes - (other % classes == row % classes ? 1 : 0);
      means[other % classes] += std::sqrt(squared_distance(map.row(row), map.row(other))) / others;
    }
    const double own = std::exchange(means[row % classes], HUGE_VAL);
    expected += (std::ranges::min(means) - own) / std::max(own, std::ranges::min(means)) / map.rows();
  }
  on_each_instruction_set(
      [&] { CHECK(score_alone("silhouette", map, labels).value == Approx(expected).margin(1e-6)); });
}

TEST_CASE("the nearest class is not the one with the nearest centroid") {
  // The second class surrounds the first at a distance of 100, and the third lies 10 away from it.
  constexpr std::array<float, 12> kSpots{-1, -100, 10, 500, 600, 700, 1, 100, 10, 500, 600, 700};
  Matrix<float> map(1200, 1);
  for (Index row = 0; row < map.rows(); ++row) map(row, 0) = kSpots[row % kSpots.size()];
  const Scores scores = score(MPI_COMM_SELF, map.view(), cyclic_labels(map.rows(), 6));
  const double within = 2.0 * 100 / 199;
  CHECK(scores.label_silhouettes.at(0).silhouette == Approx(1 - (within / 11 + within / 9) / 2));
}

TEST_CASE("a triplet that is tied in one space alone counts half") {
  const auto rounded = [](Matrix<float> rows) {
    for (float& value : rows.values()) value = std::round(2 * value);
    return rows;
  };
  constexpr Index kRows = 90;
  const Matrix<float> points = rounded(noise(kRows, 3));
  const Matrix<float> map = rounded(rough_map(points, 1));
  const auto order = [](const Matrix<float>& rows, Index anchor, Index a, Index b) {
    const double lead =
        squared_distance(rows.row(anchor), rows.row(a)) - squared_distance(rows.row(anchor), rows.row(b));
    return std::clamp(lead, -1.0, 1.0);
  };
  double errors = 0;
  for (Index anchor = 0; anchor < kRows; ++anchor) {
    for (Index a = 0; a < kRows; ++a) {
      for (Index b = 0; b < a; ++b) {
        if (a != anchor && b != anchor)
          errors += std::abs(order(points, anchor, a, b) - order(map, anchor, a, b)) / 2;
      }
    }
  }
  const double triplets = kRows * (kRows - 1) * (kRows - 2) / 2.0;
  CHECK(score_alone("triplet_accuracy", map, {}, points.view()).value == Approx(1 - errors / triplets));
}

TEST_CASE("the centroid measures equal a hand calculation") {
  // Centroids 1, 12 and 30, with mean distances 1, 2 and 0 from them.
  const Matrix<float> map({0, 10, 30, 2, 14}, 5, 1);
  const Labels labels = cyclic_labels(5, 3);
  CHECK(score_alone("davies_bouldin", map, labels).value == Approx((3.0 / 11 + 3.0 / 11 + 2.0 / 18) / 3));
  const double between = 2 * 10.2 * 10.2 + 2 * 0.8 * 0.8 + 18.8 * 18.8;
  CHECK(score_alone("calinski_harabasz", map, labels).value == Approx((between / 2) / (10.0 / 2)));
}

TEST_CASE("the global score equals a hand calculation") {
  // Uncorrelated columns of variance 9 and 4: PCA loses 4, and the second column loses 9.
  const Matrix<float> points({3, 2, 3, -2, -3, 2, -3, -2}, 4, 2);
  const auto score_of = [&](Buffer<float> map) {
    return score_alone("global_score", {std::move(map), 4, 1}, {}, points.view()).value.value();
  };
  CHECK(score_of({7, 7, 5, 5}) == Approx(1));
  CHECK(score_of({1, 0, 1, 0}) == Approx(std::exp(-5.0 / 4)));
}

TEST_CASE("a map that is the data scores 1, even with many ties") {
  Matrix<float> points = noise(300, 2);
  for (float& value : points.values()) value = std::round(2 * value);
  for (const char* measure :
       {"trustworthiness", "continuity", "neighbor_recall", "triplet_accuracy", "distance_correlation"}) {
    CHECK(score_alone(measure, points, {}, points.view()).value == Approx(1));
  }
  CHECK_THAT(score_alone("global_score", points, {}, points.view()).note, says("PCA loses nothing"));
}

TEST_CASE("rows of zeros and ones are ranked by their metric, on every instruction set") {
  ScoreOptions options;
  options.metric = GENERATE("hamming", "jaccard");
  Matrix<float> points = noise(200, 24);
  const Matrix<float> map = rough_map(points, 0.1F);
  for (float& value : points.values()) value = value > 0 ? 1 : 0;
  const auto expected = plain_scores(points, map, cyclic_labels(200, 2), options);
  on_each_instruction_set([&] {
    for (const char* measure : {"trustworthiness", "neighbor_recall"}) {
      CHECK(score_alone(measure, map, {}, points.view(), options).value == Approx(expected.at(measure)));
    }
  });
}

TEST_CASE("wide rows, which codes sift first, keep their exact neighbours under every metric") {
  ScoreOptions options;
  options.metric = GENERATE("euclidean", "cosine", "hamming", "jaccard");
  Matrix<float> points = blobs(600, 40, 3);
  const Matrix<float> map = rough_map(points, 0.5F);
  if (options.metric == "hamming" || options.metric == "jaccard") {
    for (float& value : points.values()) value = value > 0 ? 1 : 0;
  }
  if (options.metric == "euclidean") points(300, 3) = 1e6;
  const auto expected = plain_scores(points, map, cyclic_labels(600, 2), options);
  for (const char* measure : {"trustworthiness", "neighbor_recall"}) {
    CHECK(score_alone(measure, map, {}, points.view(), options).value == Approx(expected.at(measure)));
  }
}

TEST_CASE("a sampled measure lies within a few standard errors of the exact one") {
  const Index rows = GENERATE(1000, 6000);
  const Matrix<float> points = blobs(rows, 6, 4);
  const Matrix<float> map = rough_map(points, 3);
  const Labels labels = cyclic_labels(rows, 4);
  const Scores all = score(MPI_COMM_SELF, map.view(), labels, points.view());
  ScoreOptions options;
  options.sample = 300;
  int sampled = 0;
  for (const Score& each : score(MPI_COMM_SELF, map.view(), labels, points.view(), options).measures) {
    INFO(each.name);
    CHECK(std::abs(*each.value - *all.value(each.name)) <= 4 * each.standard_error.value_or(0));
    CHECK(each.standard_error.value_or(0) < 0.1);
    if (each.sample == 300) ++sampled;
  }
  CHECK(sampled == 8);
}

TEST_CASE("the rows' own scores average to the measures") {
  const Matrix<float> points = blobs(500, 6, 4);
  const Matrix<float> map = rough_map(points, 1);
  const Labels labels = cyclic_labels(500, 4);
  const Scores exact = score(MPI_COMM_SELF, map.view(), labels, points.view());
  ScoreOptions options;
  options.per_point = true;
  options.sample = GENERATE(0, 50);
  const Scores scores = score(MPI_COMM_SELF, map.view(), labels, points.view(), options);
  double silhouette = 0;
  double first_label = 0;
  double recall = 0;
  for (Index row = 0; row < 500; ++row) {
    silhouette += scores.point_silhouettes.value()(row, 0) / 500;
    recall += scores.point_recalls.value()(row, 0) / 500;
    if (row % 4 == 0) first_label += scores.point_silhouettes.value()(row, 0) / 125;
  }
  CHECK(exact.value("silhouette") == Approx(silhouette));
  CHECK(exact.value("neighbor_recall") == Approx(recall).margin(0.005));
  CHECK(scores.label_silhouettes.at(0).silhouette == Approx(first_label));
}

TEST_CASE("silhouettes against the near classes have the same bits on any number of ranks", "[ranks]") {
  const Matrix<float> map = rough_map(blobs(1600, 2, 8), 2);
  const Labels labels = cyclic_labels(1600, 8);
  ScoreOptions options;
  options.measures = "silhouette";
  options.per_point = true;
  const Scores alone = score(MPI_COMM_SELF, map.view(), labels, {}, options);
  on_each_rank_count([&](const Comm& comm) {
    const Range own = share_of(comm, 1600);
    const Labels own_labels{{labels.codes.begin() + own.begin, labels.codes.begin() + own.end}, labels.names};
    const Scores scores = score(comm.handle(), share_of(comm, map), own_labels, {}, options);
    CHECK(whole(comm, scores.point_silhouettes.value()) == alone.point_silhouettes);
  });
}

TEST_CASE("scores have the same bits on any number of ranks and threads", "[ranks]") {
  const Matrix<float> points = blobs(400, 33, 3);
  const Matrix<float> map = rough_map(points, 2);
  Labels labels = cyclic_labels(400, 3);
  labels.codes[17] = Labels::kMissing;
  ScoreOptions options;
  options.sample = GENERATE(0, 150);
  options.per_point = true;
  options.threads = 1;
  const Scores alone = score(MPI_COMM_SELF, map.view(), labels, points.view(), options);
  REQUIRE(alone.measures.size() == measure_infos().size());

  on_each_rank_count([&](const Comm& comm) {
    // The points lie in another partition than the map and the labels.
    const Range listed = Partition::even(400, comm.size())[comm.rank()];
    const Range own = share_of(comm, 400);
    const Labels own_labels{{labels.codes.begin() + own.begin, labels.codes.begin() + own.end}, labels.names};
    options.threads = comm.size() <= 2 ? 2 : 1;
    const Scorer scorer(comm.handle(), own_labels, points.view().slice(listed.begin, listed.size()), options);
    scorer.score(share_of(comm, noise(400, 3)));
    const Scores scores = scorer.score(share_of(comm, map));
    for (std::size_t at = 0; at < alone.measures.size(); ++at) {
      INFO(alone.measures[at].name);
      CHECK(scores.measures[at].value.value() == alone.measures[at].value.value());
      CHECK(scores.measures[at].standard_error == alone.measures[at].standard_error);
    }
    CHECK(whole(comm, scores.point_recalls.value()) == alone.point_recalls);
  });
}

}  // namespace flatland
