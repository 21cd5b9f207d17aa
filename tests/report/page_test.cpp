#include "report/page.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "pictures.hpp"
#include "support/data.hpp"
#include "support/ranks.hpp"

namespace flatland::report {
namespace {

using testing::says;

std::string text_of(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

/// The page's markup after its scripts have run.
std::string open_in_chromium(const std::string& html) {
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("flatland-page-{}", getpid());
  std::filesystem::create_directories(folder);
  std::ofstream(folder / "page.html") << html;
  const std::string command = fmt::format(
      "cd '{}' && HOME=$PWD DBUS_SESSION_BUS_ADDRESS=disabled: DBUS_SYSTEM_BUS_ADDRESS=disabled: timeout 120 "
      "chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage "
      "--disable-background-networking "
      "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --window-size=1000,900 "
      "--dump-dom page.html > dom.html 2> errors.txt",
      folder.string());
  // NOLINTNEXTLINE(bugprone-command-processor): the test wrote the command.
  const int status = std::system(command.c_str());
  std::string dom = text_of(folder / "dom.html");
  INFO(text_of(folder / "errors.txt"));
  std::filesystem::remove_all(folder);
  REQUIRE(status == 0);
  return dom;
}

}  // namespace

TEST_CASE("the best of each column is marked") {
  const Table table{
      {{"method"}, {"seconds", 1, Best::kLowest}, {"score", 2, Best::kHighest, "What it means"}},
      {{"a", 3.0, 0.901}, {"b", 2.0, 0.899}, {"c", 4.0, 0.5}, {"search", 1.0}},
      "Scores",
      1};
  const std::string html =
      to_html(testing::alone(), {.figure = {}, .tables = {table}, .command = {"flatland", "a <b>"}});
  CHECK_THAT(html, says(R"(<td class="number">3.0</td><td class="number best">0.90</td>)"));
  CHECK_THAT(html, says(R"(<td class="number best">2.0</td><td class="number best">0.90</td>)"));
  CHECK_THAT(html, says(R"(<td class="number">1.0</td>)"));
  CHECK_THAT(html, says("<dd>What it means</dd>"));
  CHECK_THAT(html, says("flatland &apos;a &lt;b&gt;&apos;"));
}

TEST_CASE("a standard error stands with its value") {
  const Table table{{{"score", 2}, {"score_se", 3}}, {{0.5, 0.012}}};
  const std::string html = to_html(testing::alone(), {.figure = {}, .tables = {table}});
  CHECK_THAT(html, says("0.50<small>± 0.012</small>") && !says("score se"));
}

TEST_CASE("a page of a million long-named rows stays under 20 MB, and says that it shows a sample") {
  const Matrix<float> map = testing::noise(1'000'000, 2);
  const Labels labels = testing::cycling_labels({0, map.rows()}, {"a", "b"});
  const std::vector<std::string> names(map.rows(), std::string(130, 'x'));
  const Page page{.figure = {.maps = std::vector<Map>(8, {"map", map}), .labels = &labels},
                  .row_names = names};
  const std::string html = to_html(testing::alone(), page);
  CHECK(html.size() < 20'000'000);
  CHECK_THAT(html.substr(0, 10'000), says("of the 1,000,000 rows"));
}

TEST_CASE("a page is the same on any number of ranks", "[ranks]") {
  const Matrix<float> all = testing::blobs(500, 2, 3);
  const auto page_on = [&](const Comm& comm) {
    const Range own = testing::share_of(comm, all.rows());
    const Labels labels = testing::cycling_labels(own, {"a", "b", "c"});
    std::vector<std::string> names;
    for (Index row = own.begin; row < own.end; ++row) names.push_back(std::to_string(row * row));
    const Figure figure{.maps = {{"map", all.view().slice(own.begin, own.size())}}, .labels = &labels};
    return to_html({comm, {}}, {.figure = figure, .row_names = names});
  };
  const std::string expected = page_on(Comm(MPI_COMM_SELF));
  testing::on_each_rank_count([&](const Comm& comm) {
    const bool as_expected = page_on(comm) == (comm.is_root() ? expected : "");
    CHECK(as_expected);
  });
}

TEST_CASE("a page works in a browser") {
  // NOLINTNEXTLINE(bugprone-command-processor)
  if (std::system("command -v chromium > /dev/null") != 0) {
    WARN("skipped: Chromium is not installed");
    return;
  }
  const std::string markup = "</script><img src=x onerror=\"document.title='run'\">";
  // page_checks.js knows these: the corners of a square, and their mirror image.
  const Matrix<float> square(Buffer<float>{0, 0, 1, 0, 0, 1, 1, 1}, 4, 2);
  const Matrix<float> mirrored(Buffer<float>{1, 0, 0, 0, 1, 1, 0, 1}, 4, 2);
  const Labels labels{{0, 1, 0, Labels::kMissing}, {"left", markup}};
  const std::vector<std::string> names{"=1+1", markup, "細胞", "d"};
  const Page page{.figure = {.title = markup,
                             .maps = {{markup, square, markup}, {"mirrored", mirrored}},
                             .labels = &labels,
                             .charts = {{markup, {markup}, {"y"}, {{markup, {{1, 2}}}}}}},
                  .tables = {{{{markup, 1, Best::kNone, markup}}, {{markup}}, markup}},
                  .sections = {{markup, {markup}}},
                  .command = {markup},
                  .row_names = names};
  std::string html = to_html(testing::alone(), page);
  const std::string checks = text_of(FLATLAND_SOURCE_DIR "/tests/report/page_checks.js");
  html.insert(html.find("</head>"), "<script>" + checks + "</script>");
  CHECK_THAT(open_in_chromium(html), says("<body>all checks passed</body>"));
}

}  // namespace flatland::report
