#include "report/figure.hpp"

#include <cmath>
#include <set>

#include "io/output.hpp"
#include "pictures.hpp"
#include "report/cluster_names.hpp"
#include "report/raster.hpp"
#include "support/data.hpp"
#include "support/ranks.hpp"

namespace flatland::report {
namespace {

using testing::alone;
using testing::cycling_labels;

Matrix<float> map_of(std::initializer_list<float> coordinates) {
  return {Buffer<float>(coordinates), std::ssize(coordinates) / 2, 2};
}

/// The steps of draw() for a figure's first map.
struct Steps {
  explicit Steps(const Figure& shown)
      : figure(shown),
        sample(Comm(MPI_COMM_SELF), figure),
        coloring(sample, figure),
        frame(sample, figure.maps[0].coordinates, figure.show_all) {}

  Image image() const {
    return shade(rasterize(sample.comm(), figure.maps[0], frame, coloring, 200, 8), coloring, sample.total());
  }
  Color color_at(Index row) const {
    return image()(static_cast<Index>(frame.place(row).y * 200),
                   static_cast<Index>(frame.place(row).x * 200));
  }

  Figure figure;
  RowSample sample;
  Coloring coloring;
  Frame frame;
};

}  // namespace

TEST_CASE("a picture has the same bytes on any number of ranks and threads", "[ranks]") {
  constexpr Index kRows = 21'000;
  Matrix<float> all = testing::blobs(kRows, 2, 3);
  all(77, 0) = 1e9;
  const Matrix<float> numbers = testing::noise(kRows, 1);
  const auto pictures = [&](const Comm& comm, int threads) {
    const Context context(comm, {.threads = threads});
    const Range own = testing::share_of(comm, kRows);
    const Labels labels = cycling_labels(own, {"a", "b", "c"});
    Figure figure{.maps = {{"map", all.view().slice(own.begin, own.size()), "",
                            numbers.values().subspan(own.begin, own.size())}},
                  .size = 150};
    std::string bytes = draw(context, figure);
    figure.labels = &labels;
    bytes += draw(context, figure);
    figure.value_name = "noise";
    return bytes + draw(context, figure);
  };
  const std::string expected = pictures(Comm(MPI_COMM_SELF), 1);
  testing::on_each_rank_count([&](const Comm& comm) {
    const bool as_expected = pictures(comm, 2) == (comm.is_root() ? expected : "");
    CHECK(as_expected);
  });
}

TEST_CASE("no class hides another") {
  const Matrix<float> map = map_of({0, 0, 0, 0, 1, 1});
  const Labels labels{{0, 1, Labels::kMissing}, {"a", "b"}};
  const Labels swapped{{1, 0, Labels::kMissing}, {"a", "b"}};
  const Steps steps({.maps = {{"", map}}, .labels = &labels});
  CHECK(steps.color_at(0) == palette(2)[0].towards(palette(2)[1], 0.5));
  CHECK(steps.color_at(2) == kPaper.towards(kMissingGrey, 0.9));
  CHECK(steps.image() == Steps({.maps = {{"", map}}, .labels = &swapped}).image());
}

TEST_CASE("a pixel shows the mean of its values") {
  const Matrix<float> map = map_of({0, 0, 0, 0, 1, 1, 1, 1, 2, 0, 2, 0});
  const std::vector<float> values{10, 30, 30, 30, NAN, NAN};
  const Steps steps({.maps = {{"", map, "", values}}, .value_name = "v"});
  CHECK(steps.color_at(0) == ramp(2047.5 / 4095));
  CHECK(steps.color_at(2) == ramp(1));
  CHECK(steps.color_at(4) == kMissingGrey);
  CHECK(steps.coloring.without_value == 2);
}

TEST_CASE("one huge value does not take the colours from the rest") {
  const Matrix<float> map = testing::noise(1000, 2);
  Matrix<float> values = testing::noise(1000, 1, 2);
  values(5, 0) = 1e6;
  const Steps steps({.maps = {{"", map, "", values.values()}}, .value_name = "v"});
  CHECK(steps.coloring.cut_above);
  CHECK(steps.coloring.scale.high == Approx(2.33).margin(0.4));
}

TEST_CASE("the middle of a Gaussian has the colour of high density") {
  Matrix<float> map = testing::noise(20'000, 2);
  std::ranges::copy(std::array{0.F, 0.F, 2.5F, 0.F}, map.data());
  const Steps steps({.maps = {{"", map}}});
  CHECK(steps.color_at(0).green() > ramp(0.85).green());
  CHECK(steps.color_at(1).green() < ramp(0.25).green());
}

TEST_CASE("axes keep equal scale, with y upwards, at any magnitude") {
  for (const float unit : {1e-20F, 1.F, 1e20F}) {
    const Matrix<float> map = map_of({0, 0, 4 * unit, 0, 0, unit});
    const Frame frame = Steps({.maps = {{"", map}}}).frame;
    CHECK(frame.place(1).x - frame.place(0).x == Approx(0.94));
    CHECK(frame.place(0).y - frame.place(2).y == Approx(0.235));
  }
}

TEST_CASE("far points do not shrink the rest, and are counted") {
  for (const Index rows : {100, 30'000}) {
    Matrix<float> map = testing::noise(rows, 2);
    map(3, 0) = 1e6;
    map(4, 1) = -1e30F;
    const Frame frame = Steps({.maps = {{"", map}}}).frame;
    CHECK((frame.place(1).x - frame.place(0).x) / (map(1, 0) - map(0, 0)) > 0.09);
    CHECK(frame.omissions() == "2 far points lie outside the frame");
    const std::vector<Spot> ways = frame.ways_out();
    REQUIRE(ways.size() == 2);
    CHECK(ways[0].x == Approx(1));
    CHECK(ways[1].y == Approx(1));
    CHECK(Steps({.maps = {{"", map}}, .show_all = true}).frame.omissions().empty());
  }
}

TEST_CASE("names go on clusters, and not on labels that have none") {
  const Labels labels = cycling_labels({0, 6000}, {"a", "b", "c"});
  Matrix<float> map = testing::noise(6000, 2);
  const auto names_of = [](const Steps& steps) {
    return find_cluster_names(steps.sample, steps.frame, steps.coloring);
  };
  CHECK(names_of(Steps({.maps = {{"", map}}, .labels = &labels})).empty());

  for (Index row = 0; row < map.rows(); ++row) map(row, 0) += static_cast<float>(20 * labels.codes[row]);
  const std::vector<ClusterName> names = names_of(Steps({.maps = {{"", map}}, .labels = &labels}));
  REQUIRE(names.size() == 3);
  CHECK(names[1].text == "b");
  CHECK(names[1].place.x == Approx(0.5).margin(0.03));
  // Nine tenths of a standard normal lie within 3.3, on a map that is about 50 wide.
  CHECK(names[1].height == Approx(3.3 / 50).epsilon(0.2));
}

TEST_CASE("a palette's colours differ, and do not change with its length") {
  const std::vector<Color> colors = palette(256);
  std::set<std::uint32_t> distinct;
  for (const Color color : colors) distinct.insert(color.rgb);
  CHECK(distinct.size() == 256);
  CHECK(palette(30) == std::vector(colors.begin(), colors.begin() + 30));
}

TEST_CASE("ticks are round numbers") {
  CHECK(tick_names(Scale{-0.13, 0.41}.ticks()) ==
        std::vector<std::string>{"−0.1", "0", "0.1", "0.2", "0.3", "0.4"});
  CHECK(Scale{1.8, 160, true}.ticks() == std::vector<double>{2, 5, 10, 20, 50, 100});
  CHECK(Scale{10, 1000, true}.share(100) == Approx(0.5));
}

TEST_CASE("a chart leaves out what its axes cannot show") {
  Figure figure{.charts = {{"t",
                            {"x", true},
                            {"y", false, {{1.5, "level"}}},
                            {{"s", {{1, 1, 0.2}, {10, 2}, {100, 4}}}}}},
                .size = 400};
  const std::string clean = draw(alone(), figure);
  CHECK(std::ranges::count(testing::decode_png(clean).values(), palette(1)[0]) > 60);
  figure.charts[0].series[0].points.insert(figure.charts[0].series[0].points.end(),
                                           {{0, 3}, {5, NAN}, {5, INFINITY}});
  const bool unchanged = draw(alone(), figure) == clean;
  CHECK(unchanged);
}

TEST_CASE("odd maps and odd text are drawn in every format, and signed") {
  const Labels one_label{{0}, {"</svg><script>&\xff"}};
  const Matrix<float> one_point = map_of({3, 3});
  const Matrix<float> strip = testing::noise(50, 1);
  const Matrix<float> nothing(0, 2);
  for (const auto& [ending, start] :
       {std::pair{"a.png", "\x89PNG"}, {"a.SVG", "<?xml"}, {"a.b.pdf", "%PDF"}}) {
    for (Figure figure :
         {Figure{.title = "<script>", .maps = {{"", one_point}}, .labels = &one_label},
          Figure{.maps = {{"", strip}}}, Figure{.maps = {{"", nothing}}, .charts = {Chart{}}}}) {
      figure.size = 100;
      const std::string bytes = draw(alone(), figure, format_of(ending));
      CHECK(bytes.starts_with(start));
      CHECK(!bytes.contains("<script"));
      const std::size_t signature = bytes.find(io::kSignature);
      CHECK(std::min(signature, bytes.size() - signature) < 200);
    }
  }
}

TEST_CASE("a wrong figure is refused") {
  const Matrix<float> map = testing::noise(5, 2);
  const Labels labels = cycling_labels({0, 4}, {"a"});
  CHECK_THROWS_WITH(format_of("map.jpg"), testing::says("png, svg, pdf"));
  CHECK_THROWS_WITH(draw(alone(), {.size = 100'000}), testing::says("size must be"));
  CHECK_THROWS_WITH(draw(alone(), {.maps = {{"", map}}, .labels = &labels}),
                    "cannot draw 5 points with 4 labels");
}

}  // namespace flatland::report
