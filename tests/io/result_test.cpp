#include "io/result.hpp"

#include <sys/resource.h>

#include <csignal>
#include <numeric>

#include "io/hdf5.hpp"
#include "io/support.hpp"
#include "io/text/cells.hpp"
#include "io/values/labels.hpp"
#include "support/data.hpp"

namespace flatland::io::testing {
namespace {

using flatland::testing::share_of;
using flatland::testing::whole;

Strings own_texts(const Comm& comm, const Strings& all) {
  const Range own = share_of(comm, std::ssize(all));
  return {all.begin() + own.begin, all.begin() + own.end};
}

Result small_result(const Comm& comm, const Strings& labels = {"b", "", "a, \"é\"", "b"}) {
  Result result;
  result.embedding = share_of(comm, Matrix<float>(Buffer<float>{1.5, -2, 0.25, 4, 5, 6, -7, 8.5}, 4, 2));
  result.labels = encode_labels(comm, own_texts(comm, labels));
  result.row_names = own_texts(comm, {"p", "q", "r r", "s"});
  result.point_scores["silhouette"].assign(result.embedding.rows(), 0.5);
  MethodOptions options;
  options.method = "tsne";
  options.epochs = 7;
  options.learning_rate = 0.5;
  store_options(result.record.attributes, options);
  result.record.phases = {{"read", 1, 2, 3, 4, 5}, {"epochs", 10.0 + comm.rank(), 0, 0, 0, 0}};
  return result;
}

void check_small_result(const Desk& desk, const std::string& file) {
  const Whole map = desk.gather(read_map(desk.context, file));
  CHECK(map.values == Numbers{1.5, -2, 0.25, 4, 5, 6, -7, 8.5});
  if (file.ends_with(".npy")) return;
  CHECK(map.labels == Strings{"b", "", "a, \"é\"", "b"});
  CHECK(map.names == Strings{"p", "q", "r r", "s"});
}

/// Makes the disk seem full while it lives.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit lowered{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &lowered);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit before_{};
  void (*handler_)(int);
};

}  // namespace

TEST_CASE("a result reads back from every output format, and may be replaced", "[ranks]") {
  at_each_desk([&](const Desk& desk) {
    for (const char* name : {"map.h5", "map.h5ad", "map.npy", "map.csv", "map.tsv"}) {
      CAPTURE(name);
      write_result(desk.comm, desk.path(name), small_result(desk.comm));
      check_small_result(desk, desk.path(name));
      CHECK_NOTHROW(check_result_output(desk.comm, desk.path(name), {}));
    }
    CHECK(desk.files() == 5);
  });
}

TEST_CASE("a result records its options and each rank's costs", "[ranks]") {
  at_each_desk([&](const Desk& desk) {
    const std::string file = desk.path("map.h5");
    write_result(desk.comm, file, small_result(desk.comm, {"7", "-1", "1000000", "7"}));
    const StoredRecord record = read_record(desk.comm, file);
    const auto options = load_options<MethodOptions>(record.attributes);
    CHECK((options.method == "tsne" && options.epochs == 7 && options.learning_rate == 0.5 &&
           !options.perplexity));
    CHECK(find_attribute<int>(record.attributes, "ranks") == desk.comm.size());
    REQUIRE(record.phases.size() == 2);
    CHECK(record.phases[1].name == "epochs");
    CHECK(record.phases[1].ranks.back().seconds == 9 + desk.comm.size());
    CHECK(Hdf5Reader(file).children("/scores") == Strings{"silhouette"});
    CHECK(Hdf5Reader(file).read<Index>("/labels") == Matrix<Index>(Buffer<Index>{7, -1, 1000000, 7}, 4, 1));
  });
}

TEST_CASE("a result of format version 1 stays readable, and a later one is refused") {
  at_each_desk([&](const Desk& desk) {
    const std::string file = fixture("result-v1.h5");
    const Whole map = desk.gather(read_map(desk.context, file));
    const Whole cells = desk.read(fixture("pandas.csv"));
    CHECK(map.values.size() == 8);
    CHECK(map.labels == cells.labels);
    CHECK(map.names == cells.names);
    const StoredRecord record = read_record(desk.comm, file);
    CHECK(find_attribute<int>(record.attributes, "format_version") == 1);
    CHECK(find_attribute<std::string>(record.attributes, "input_checksum") == cells.checksum);
    CHECK(record.phases.at(0).name == "read");
    CHECK_THROWS_WITH(desk.read(fixture("future.h5")), says("has format version 99"));
  });
}

TEST_CASE("a map goes back into a copy of its AnnData file", "[ranks]") {
  at_each_desk([&](const Desk& desk) {
    const Input cells = read_input(desk.context, fixture("cells.h5ad"));
    Result result = small_result(desk.comm);
    result.record.set_input(cells);
    write_result(desk.comm, desk.path("out.h5ad"), result);
    CHECK(desk.read(desk.path("out.h5ad")).checksum == cells.checksum);
    CHECK(desk.read(desk.path("out.h5ad:/obsm/X_tsne")).values.back() == 8.5);
    write_points(desk.comm, desk.path("points.h5"), cells);
    CHECK(read_input(desk.context, desk.path("points.h5")).points.is_sparse());
    CHECK(desk.read(desk.path("points.h5")).checksum == cells.checksum);
  });
}

TEST_CASE("an output that would lose something is refused", "[ranks]") {
  at_each_desk([&](const Desk& desk) {
    const auto check = [&](const std::string& file, const Strings& inputs = {}) {
      check_result_output(desk.comm, file, inputs);
    };
    write_result(desk.comm, desk.path("own.h5"), small_result(desk.comm));
    CHECK_THROWS_WITH(check(desk.path("own.h5"), {desk.path("./own.h5:/embedding")}), says("also an input"));
    CHECK_THROWS_WITH(check(desk.put("notes.csv", "name,x\n")), says("flatland did not write it"));
    CHECK_THROWS_WITH(check(desk.put("other.h5", contents_of(fixture("types.h5")))),
                      says("flatland did not write it"));
    CHECK_THROWS_WITH(check(desk.path("notes.csv/map.h5")), says("cannot write"));
    CHECK_THROWS_WITH(check(desk.path(".")), says("is a folder"));
    CHECK(desk.files() == 3);
  });
}

TEST_CASE("a full disk leaves the earlier result whole", "[ranks]") {
  at_each_desk([&](const Desk& desk) {
    Result large;
    large.embedding = share_of(desk.comm, Matrix<float>(1 << 22, 2, 0.125F));
    for (const char* name : {"map.h5", "map.npy"}) {
      write_result(desk.comm, desk.path(name), small_result(desk.comm));
      const FileSizeLimit limit(1 << 24);
      CHECK_THROWS_WITH(write_result(desk.comm, desk.path(name), large), says("cannot write") && says(name));
      check_small_result(desk, desk.path(name));
    }
    CHECK(desk.files() == 2);
  });
}

TEST_CASE("text stays text in a spreadsheet") {
  CHECK(csv_text("plain") == "plain");
  CHECK(csv_text("-1") == "-1");
  CHECK(csv_text("=1+1") == "'=1+1");
  CHECK(csv_text(" @x") == "\"' @x\"");
  CHECK(csv_text("a,\"b\"") == "\"a,\"\"b\"\"\"");
  CHECK(csv_text("NA") == "\"NA\"");
}

TEST_CASE("a graph reads back, and is checked against its input", "[ranks]") {
  constexpr Index kRows = 400;
  const Matrix<float> points = flatland::testing::blobs(kRows, 8, 4);
  const auto graph_of = [&](Index step) {
    Neighbors graph{Matrix<Row>(kRows, 1), Matrix<float>(kRows, 1, 1.0F), 0.75};
    for (Index row = 0; row < kRows; ++row) graph.indices(row, 0) = (row + step) % kRows;
    return graph;
  };
  at_each_desk([&](const Desk& desk) {
    Input input;
    input.points = share_of(desk.comm, points);
    write_points(desk.comm, desk.path("points.h5"), input);
    input = read_input(desk.context, desk.path("points.h5"));
    const auto round_trip = [&](const Neighbors& graph, const Record& record) {
      write_graph(desk.comm, desk.path("graph.h5"),
                  {share_of(desk.comm, graph.indices), share_of(desk.comm, graph.distances), graph.recall},
                  record);
      return read_graph(desk.context, desk.path("graph.h5"), &input);
    };
    const Neighbors within_blobs = round_trip(graph_of(4), {});
    CHECK(whole(desk.comm, within_blobs.indices) == graph_of(4).indices);
    CHECK(within_blobs.recall == 0.75);
    CHECK_THROWS_WITH(round_trip(graph_of(1), {}), says("no nearer than random rows"));
    CHECK_THROWS_WITH(round_trip(graph_of(4), {{{"input_checksum", "0"}}, {}}),
                      says("made from other points"));
  });
}

TEST_CASE("other tools' graphs, distances and starting maps", "[ranks]") {
  at_each_desk([&](const Desk& desk) {
    const auto lists = [&](std::string_view indices) {
      const std::string name =
          desk.put("i.csv", indices) + "," + desk.put("d.csv", "a,b,c\n0,3,1\n0,1,2\n0,2,3\n");
      return whole(desk.comm, read_graph(desk.context, name).indices);
    };
    const Matrix<Row> expected(Buffer<Row>{1, 2, 0, 2, 1, 0}, 3, 2);
    CHECK(lists("a,b,c\n0,2,1\n1,0,2\n2,1,0\n") == expected);
    CHECK(lists("a,b,c\n1,3,2\n2,1,3\n3,2,1\n") == expected);
    CHECK_THROWS_WITH(lists("a,b,c\n0,2,1\n1,0,2\n2,1,7\n"), says("row 3 lists the neighbour 7"));
    CHECK_THROWS_WITH(lists("a,b,c\n0,2,1\n1,0,0\n2,1,0\n"), says("row 2 lists the neighbour 0 twice"));

    const auto nearest = [&](std::string_view matrix) {
      return nearest_in_distances(desk.context, read_input(desk.context, desk.put("m.csv", matrix)), 5);
    };
    CHECK(whole(desk.comm, nearest("0,1,3\n1,0,2\n3,2,0\n").indices) == expected);
    CHECK_THROWS_WITH(nearest("1,0.5\n0.5,1\n"), says("not distances"));
    CHECK_THROWS_WITH(nearest("0,2,3\n2,0,1\n"), says("square"));

    const std::string start = desk.put("start.csv", "1,2\n3,4\n");
    CHECK(whole(desk.comm, read_start(desk.context, start, 2, 2)) ==
          Matrix<float>(Buffer<float>{1, 2, 3, 4}, 2, 2));
    CHECK_THROWS_WITH(read_start(desk.context, start, 2, 3), says("is 2 x 2, but 2 x 3 is needed"));
  });
}

}  // namespace flatland::io::testing
