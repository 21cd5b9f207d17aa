#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "kernels/decay.hpp"
#include "kernels/distances.hpp"
#include "kernels/panels.hpp"
#include "kernels/projection.hpp"
#include "kernels/select.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/instruction_sets.hpp"

namespace flatland::kernels {
using namespace testing;

TEST_CASE("distances agree with plain sums") {
  const auto distance =
      GENERATE(Distance::kSquaredEuclidean, Distance::kManhattan, Distance::kMismatches, Distance::kJaccard);
  Matrix<float> rows = noise(8, GENERATE(1, 7, 50));
  for (float& value : rows.values())
    value = distance == Distance::kJaccard ? std::floor(std::abs(value)) > 0 : std::round(value);
  const std::vector<Row> chosen{6, 1, 2, 7, 3, 0};
  on_each_instruction_set([&] {
    std::vector<float> found(chosen.size());
    distances(distance, rows.row(0), rows, chosen, found.data());
    for (std::size_t at = 0; at < chosen.size(); ++at) {
      CHECK(found[at] == Approx(plain_distance(distance, rows.row(0), rows.row(chosen[at]))));
    }
  });
}

TEST_CASE("a panel's estimates keep within their blur, and are typically far closer") {
  const Index cols = GENERATE(1, 3, 33, 129, 137, 257, 784);
  const std::string_view shape = GENERATE("noise", "offset", "one wide column", "signs", "few signs");
  CAPTURE(cols, shape);
  Matrix<float> rows = noise(45, cols);
  for (Index at = 0; at < rows.size(); ++at) {
    float& value = rows.data()[at];
    if (shape == "offset") value += 1000;
    if (shape == "one wide column" && at % cols == 0) value *= 500;
    // Equal codes throughout give the largest products.
    if (shape == "signs") value = at / cols % 2 == 0 ? 1 : -1;
    // These reach the largest paired code.
    if (shape == "few signs")
      value = at % cols >= 16 ? 0 : std::copysign(1.0F, at / cols % 3 == 0 ? value : at / cols % 2 - 0.5F);
  }
  on_each_instruction_set([&] {
    const Buffer<float> origin(cols, shape == "offset" ? 1000.0F : 0.0F);
    Buffer<std::int32_t> codes(64 * Panel::words(cols));
    Buffer<float> lengths(64);
    Buffer<float> units(64);
    Panel panel{41, origin.data(), codes.data(), lengths.data(), units.data()};
    CodedQueries coded;
    coded.reset(rows);
    fill_panel(rows.view().slice(0, 41), panel);
    CHECK(panel.is_paired == (cols > 128 && shape != "one wide column"));
    const std::vector<Row> queries{44, 3, 42, 40};
    for (std::size_t count = 1; count <= queries.size(); ++count) {
      Matrix<float> estimates(4, 64);
      const auto [blur, least] =
          estimate_distances(coded, std::span(queries).first(count), panel, estimates.data())[count - 1];
      CHECK(least == std::ranges::min(estimates.row(count - 1)));
      double errors = 0;
      for (Index row = 0; row < 41; ++row) {
        const double exact = std::sqrt(squared_distance(rows.row(queries[count - 1]), rows.row(row)));
        const double estimate = std::sqrt(std::max(estimates(count - 1, row), 0.0F));
        REQUIRE(estimate <= exact + blur);
        REQUIRE(estimates(count - 1, row) >= exact * exact - 2 * blur * exact - blur * blur);
        if (row != queries[count - 1]) errors += std::abs(estimate - exact) / (exact + blur) / 41;
      }
      if (shape == "noise" || shape == "offset") {
        CHECK(blur < 0.08 * std::sqrt(cols));
        CHECK(errors < 0.005);
      }
      CHECK(std::isinf(estimates(count - 1, 63)));
    }
  });
}

TEST_CASE("selection agrees with counting and sorting") {
  const Index count = GENERATE(1, 9, 64, 200, 1500);
  const Matrix<float> values = noise(count, 1);
  Buffer<std::uint64_t> keys(count);
  for (Index at = 0; at < count; ++at) keys[at] = Random(1, "test").at(at).bits() >> 1;
  std::vector<Row> expected;
  for (Row at = 0; at < count; ++at) {
    if (values(at, 0) <= 0.3F) expected.push_back(at);
  }
  on_each_instruction_set([&] {
    std::vector<Row> places(count);
    places.resize(places_at_most(values.values(), 0.3F, places.data()));
    CHECK(places == expected);

    for (const Index least : {count / 3 + 1, std::min<Index>(count, 4)}) {
      const float limit = limit_for_count(values.values(), least, least + 2);
      const auto within = std::ranges::count_if(values.values(), [&](float value) { return value <= limit; });
      CHECK((within >= least && within <= least + 2));
    }

    Buffer<std::uint64_t> sorted(count);
    sort_distinct(keys, sorted.data());
    CHECK(std::ranges::is_sorted(sorted));
    CHECK(std::ranges::is_permutation(sorted, keys));
  });
}

TEST_CASE("selection copies the values within its limits, in their order") {
  const Index count = GENERATE(1, 8, 9, 200);
  const Matrix<float> values = noise(count, 1);
  const auto plain = [&](float low, float high) {
    std::vector<std::pair<Row, float>> kept;
    for (Row at = 0; at < count; ++at) {
      if (values(at, 0) > low && values(at, 0) <= high) kept.emplace_back(1000 + at, values(at, 0));
    }
    return kept;
  };
  on_each_instruction_set([&] {
    Buffer<Row> ids(count + kSpareSelected);
    Buffer<float> kept(count + kSpareSelected);
    const auto first = [&](Index size) {
      std::vector<std::pair<Row, float>> pairs;
      for (Index at = 0; at < size; ++at) pairs.emplace_back(ids[at], kept[at]);
      return pairs;
    };
    const float low = values(0, 0) - 1;
    const Index selected = select_between(values.values(), 1000, low, low + 2, {ids.data(), kept.data()});
    CHECK(first(selected) == plain(low, low + 2));
    CHECK(first(keep_at_most({ids.data(), kept.data()}, selected, values(0, 0))) == plain(low, values(0, 0)));
  });
}

TEST_CASE("projection agrees with plain products") {
  const Matrix<float> basis = noise(5, 80);
  on_each_instruction_set([&] {
    std::vector<float> row{0, 2, 0, -1, 0};
    std::vector<Row> columns(5);
    const Nonzeros nonzeros = compact(row, columns.data());
    const Matrix<float> products = project({&nonzeros, 1}, basis);
    const std::span<const float> projected = products.row(0);
    Matrix<double> sums(5, 80, 1.0);
    add_outer_products({&nonzeros, 1}, products, FixedPoint(100), sums);
    for (Index col = 0; col < 80; ++col) {
      REQUIRE(projected[col] == Approx(2 * basis(1, col) - basis(3, col)).margin(1e-6));
      REQUIRE(sums(1, col) == Approx(1 + 2.0 * projected[col]));
      REQUIRE(sums(2, col) == 1);
    }
  });
}

TEST_CASE("decay agrees with the exponential") {
  Buffer<float> gaps(21);
  for (Index at = 0; at < 21; ++at) gaps[at] = 0.37F * static_cast<float>(at);
  on_each_instruction_set([&] {
    Buffer<float> weights(21);
    const DecayMoments sums = decay(gaps, 2, weights.data());
    std::array<double, 3> expected{};
    for (Index at = 0; at < 21; ++at) {
      REQUIRE(weights[at] == Approx(std::exp(-2 * gaps[at])).epsilon(2e-4));
      for (int power = 0; power < 3; ++power)
        expected[power] += std::exp(-2 * gaps[at]) * std::pow(2 * gaps[at], power);
    }
    CHECK(sums.total == Approx(expected[0]).epsilon(2e-4));
    CHECK(sums.first == Approx(expected[1]).epsilon(2e-4));
    CHECK(sums.second == Approx(expected[2]).epsilon(2e-4));
  });
}

}  // namespace flatland::kernels
