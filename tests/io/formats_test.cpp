#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "io/format.hpp"
#include "io/hdf5.hpp"
#include "io/support.hpp"
#include "io/values/points.hpp"

namespace flatland::io::testing {
namespace {

using namespace std::string_literals;

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string npy(std::string_view type, std::string_view shape, const std::string& values,
                bool fortran = false) {
  const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n", type,
                                         fortran ? "True" : "False", shape);
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + values;
}

std::string idx_images() {
  return "\0\0\x08\3\0\0\0\3\0\0\0\1\0\0\0\2\1\0\0\4\5\6"s;
}

std::string market(std::string_view rest) {
  return fmt::format("%%MatrixMarket matrix {}", rest);
}

}  // namespace

TEST_CASE("every format gives the same values and checksum", "[ranks]") {
  const std::string two = "\2\0\0\0"s;
  const std::vector<std::pair<std::string, std::string>> files{
      {"a.csv", "1,0\n0,4\n5,6\n"},
      {"a-ubyte", idx_images()},
      {"a-ubyte.gz", idx_images()},
      {"shorts.idx", "\0\0\x0b\2\0\0\0\3\0\0\0\2\0\1\0\0\0\0\0\4\0\5\0\6"s},
      {"floats.npy", npy("<f4", "(3, 2)", bytes_of<float>({1, -0.0F, 0, 4, 5, 6}))},
      {"fortran.npy", npy("<f8", "(3, 2)", bytes_of<double>({1, 0, 5, 0, 4, 6}), true)},
      {"halves.npy", npy("<f2", "(3, 2)", bytes_of<std::uint16_t>({0x3c00, 0, 0, 0x4400, 0x4500, 0x4600}))},
      {"big.npy", npy(">u2", "(3, 2, 1)", "\0\1\0\0\0\0\0\4\0\5\0\6"s)},
      {"a.fvecs",
       two + bytes_of<float>({1, 0}) + two + bytes_of<float>({0, 4}) + two + bytes_of<float>({5, 6})},
      {"a.ivecs", bytes_of<std::int32_t>({2, 1, 0, 2, 0, 4, 2, 5, 6})},
      {"a.bvecs.gz", two + "\1\0"s + two + "\0\4"s + two + "\5\6"},
      {"a.mtx", market("coordinate real general\n% note\n3 2 5\n3 2 2\n1 1 1\n3 1 5\n2 2 4\n3 2 4\n")},
      {"array.mtx.gz", market("array integer general\n3 2\n1\n0\n5\n0\n4\n6\n")},
  };
  at_each_desk([&](const Desk& desk) {
    for (const auto& file : files) {
      CAPTURE(file.first);
      const std::string path = desk.put(file.first, file.second);
      const Whole whole = desk.read(path);
      CHECK(whole.values == Numbers{1, 0, 0, 4, 5, 6});
      // Stored results record this sum, so it must never change within a format version.
      CHECK(whole.checksum == "d6b7d3584bd7b5a5");
      const Shape shape = read_shape(desk.context, path);
      CHECK(std::pair(shape.rows, shape.cols) == std::pair<Index, Index>(3, 2));
    }
    CHECK(desk.read_text("0,4\n1,0\n5,6\n").checksum != desk.read(desk.path("a.csv")).checksum);
  });
}

TEST_CASE("values keep the narrowest type that is exact on every rank", "[ranks]") {
  at_each_desk([&](const Desk& desk) {
    const auto bytes_for = [&](std::string_view name, const std::string& bytes) {
      return value_bytes(read_input(desk.context, desk.put(name, bytes)).points);
    };
    CHECK(bytes_for("a.idx", idx_images()) == 1);
    CHECK(bytes_for("a.npy", npy("<i4", "(3,)", bytes_of<std::int32_t>({1, 2, 1 << 24}))) == 4);
    CHECK(bytes_for("a.npy", npy("<i4", "(3,)", bytes_of<std::int32_t>({1, 2, (1 << 24) + 1}))) == 8);
    CHECK(desk.read(desk.path("a.npy")).values == Numbers{1, 2, 16777217});
    CHECK(bytes_for("a.csv", "1\n255\n") == 1);
    CHECK(bytes_for("a.csv", "1\n0.5\n") == 4);
    CHECK(bytes_for("a.csv", "1\n0.1\n") == 8);
    const std::string halves = npy("<f2", "(3,)", bytes_of<std::uint16_t>({0x0001, 0xfbff, 0x3555}));
    CHECK(desk.read(desk.put("a.npy", halves)).values == Numbers{0x1p-24, -65504, 0x1.554p-2});
  });
}

TEST_CASE("threads read a large array in parts") {
  std::vector<float> values(2'200'000);
  std::iota(values.begin(), values.end(), 0.0F);
  at_each_desk([&](const Desk& desk) {
    const Whole whole = desk.read(desk.put("a.npy", npy("<f4", "(2200, 1000)", bytes_of(values))));
    CHECK(std::ranges::equal(whole.values, values));
  });
}

TEST_CASE("a nearly empty row has one checksum whether it is sparse or dense", "[ranks]") {
  at_each_desk([&](const Desk& desk) {
    std::vector<float> dense(200);
    dense[7] = 0.5;
    const Whole sparse =
        desk.read(desk.put("a.mtx", market("coordinate real general\n2 100 2\n1 8 0.5\n2 2 0\n")));
    CHECK(sparse.checksum == desk.read(desk.put("a.npy", npy("<f4", "(2, 100)", bytes_of(dense)))).checksum);
  });
}

TEST_CASE("Matrix Market's symmetries are unfolded", "[ranks]") {
  at_each_desk([&](const Desk& desk) {
    const auto values = [&](std::string_view rest, bool transpose = false) {
      return desk.read(desk.put("a.mtx", market(rest)), {.transpose = transpose}).values;
    };
    CHECK(values("coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n") == Numbers{0, 1, 1, 1});
    CHECK(values("array real symmetric\n2 2\n1\n2\n3\n") == Numbers{1, 2, 2, 3});
    CHECK(values("array real skew-symmetric\n3 3\n1\n2\n3\n") == Numbers{0, -1, -2, 1, 0, -3, 2, 3, 0});
    CHECK(values("coordinate real general\n2 3 1\n1 3 7\n", true) == Numbers{0, 0, 0, 0, 7, 0});
  });
}

TEST_CASE("a bad file gives one message with the file and the place", "[ranks]") {
  const std::string floats = bytes_of<float>({1, 2, 3, 4, 5, 6});
  const std::vector<std::array<std::string, 3>> cases{
      {"empty.npy", "", "is empty"},
      {"text.npy", "1,2\n", "is not a NumPy"},
      {"text.h5", "1,2\n", "is not an HDF5 file"},
      {"binary", "\7\0\1"s, "neither text nor a format"},
      {"cut.h5", contents_of(fixture("types.h5")).substr(0, 3000), "truncated"},
      {"cut.idx", idx_images().substr(0, 20), "promises 22 bytes, but the file has 20"},
      {"cut.idx.gz", idx_images().substr(0, 20), "cut short"},
      {"long.idx.gz", idx_images() + "x", "too long"},
      {"liar.npy", npy("<f4", "(2000000000, 1000000)", floats), "cut short"},
      {"liar.npy.gz", npy("<f4", "(2000000000, 1000000)", floats), "cut short"},
      {"tall.npy", npy("<f4", "(99999999999999999999, 2)", floats), "the limit is 2147483647"},
      {"wide.npy", npy("<f4", "(1, 99999999)", floats), "the limit is 16777216"},
      {"none.npy", npy("<f4", "(0, 2)", ""), "has 0 rows"},
      {"objects.npy", npy("|O", "(3, 2)", floats), "astype"},
      {"nan.npy", npy("<f4", "(3, 2)", bytes_of<float>({1, 2, 3, NAN, INFINITY, 6})),
       "row 2, column 2 (counted from 1) is NaN"},
      {"inf.npy", npy("<f2", "(2,)", bytes_of<std::uint16_t>({0, 0xfc00})),
       "row 2, column 1 (counted from 1) is infinite"},
      {"ragged.ivecs", bytes_of<std::int32_t>({1, 7, 1, 8, 3, 9}), "row 3 has 3 values"},
      {"cut.ivecs", bytes_of<std::int32_t>({1, 7, 1}), "ends within row 2"},
      {"stray.mtx", market("coordinate real general\n2 2 2\n1 1 1\n3 1 1\n"), "line 4 names row 3"},
      {"short.mtx", market("coordinate real general\n2 2 2\n1 1 1\n"), "promises 2 values, but holds 1"},
      {"liar.mtx", market("coordinate real general\n2000000000 2 1\n1 1 1\n"), "empty rows"},
      {"a.edges", "1 2 1\n2 3 -1\n", "line 2 has the weight '-1'"},
      {"b.edges", "1 2 1\n2 3\n", "line 2 must have 3 cells"},
  };
  at_each_desk([&](const Desk& desk) {
    for (const auto& bad : cases)
      CHECK_THROWS_WITH(desk.read(desk.put(bad[0], bad[1])), says(bad[0]) && says(bad[2]));
    CHECK_THROWS_WITH(desk.read(desk.path("absent.h5:/points")), says("absent.h5: No such file"));
  });
}

TEST_CASE("no format crashes on a file that is cut anywhere") {
  const Strings files{idx_images(), npy("<f4", "(1, 2)", bytes_of<float>({1, 2})), "a,\"b\"\r\n1,2\n",
                      market("array real symmetric\n1 1\n1\n")};
  at_each_desk([&](const Desk& desk) {
    Index refused = 0;
    for (const std::string& whole : files) {
      for (std::size_t length = 0; length < whole.size(); ++length) {
        const std::string path = desk.put("cut", whole.substr(0, length));
        for (const Format& format : formats()) {
          try {
            const Input input = read_input(desk.context, path, {.format = std::string(format.name)});
            CHECK(input.rows > 0);
          } catch (const Error& error) {
            CHECK_THAT(error.what(), says(path));
            ++refused;
          }
        }
      }
    }
    CHECK(refused > 0);
  });
}

TEST_CASE("HDF5 of any type, shape and compression that h5py wrote", "[ranks]") {
  at_each_desk([&](const Desk& desk) {
    const std::string file = fixture("types.h5");
    for (const char* name : {"u1", "i2_big", "i8", "f2", "f2_big", "f8_big", "gzip", "lzf", "images"}) {
      CAPTURE(name);
      const Whole whole = desk.read(fmt::format("{}:/{}", file, name));
      REQUIRE(whole.values.size() == 200);
      for (Index at = 0; at < 200; ++at) CHECK(whole.values[at] == static_cast<double>(at % 7));
    }
    CHECK(desk.read(file + ":bool").values == Numbers{1, 0, 0, 1});
    CHECK_THROWS_WITH(desk.read(file), says("several matrices") && says("'/lzf'"));
    CHECK_THROWS_WITH(desk.read(file + ":/absent"), says("has no data set /absent"));
    CHECK_THROWS_WITH(desk.read(file + ":/unwritten"), says("promises 1000000000 x 1000 values"));
  });
}

TEST_CASE("AnnData's matrices and columns, as anndata wrote them", "[ranks]") {
  at_each_desk([&](const Desk& desk) {
    const std::string file = fixture("cells.h5ad");
    for (const char* path : {"", ":/layers/csc", ":/layers/dense"}) {
      const Whole cells = desk.read(file + path, {.labels = "kind"});
      CHECK(cells.values == Numbers{1.5, 0, 2, 0, -3, 0, 4.25, 0, 0, 0, 7, 8});
      CHECK(cells.labels == Strings{"T cell", "B, naïve", "", "T cell"});
      CHECK(cells.names == Strings{"c1", "c2", "c3", "c4"});
    }
    CHECK(read_input(desk.context, file + ":/layers/csc").points.is_sparse());
    CHECK(read_shape(desk.context, file).stored == 6);
    CHECK(desk.read(file + ":obsm/X_pca", {.labels = "count"}).labels == Strings{"3", "", "5", "3"});
    CHECK(desk.read(file, {.columns = "g3"}).values == Numbers{2, 0, 0, 8});
    CHECK_THROWS_WITH(desk.read(file, {.labels = "type"}), says("'kind'"));
  });
}

TEST_CASE("sparse indices and pointers out of range are refused", "[ranks]") {
  at_each_desk([&](const Desk& desk) {
    const auto read = [&](const std::string& kind, const std::vector<Index>& pointers,
                          const std::vector<Index>& indices) {
      const auto from_root = [&](const auto& values) {
        return std::span(values).first(desk.comm.is_root() ? values.size() : 0);
      };
      Hdf5Writer file(desk.comm, desk.path("a.h5"));
      file.write("/X/indptr", from_root(pointers));
      file.write("/X/indices", from_root(indices));
      file.write("/X/data", from_root(std::vector<float>{1, 2, 4}));
      file.set_attributes("/X", {{"encoding-type", kind}});
      file.set_attribute("/X", "shape", std::vector<Index>{2, 2});
      file.commit();
      return desk.read(desk.path("a.h5")).values;
    };
    CHECK(read("csr_matrix", {0, 3, 3}, {1, 0, 1}) == Numbers{2, 5, 0, 0});
    for (const char* kind : {"csr_matrix", "csc_matrix"}) {
      CHECK_THROWS_WITH(read(kind, {0, 1, 3}, {0, 0, 2}), says("/X/indices: value number 3 is 2"));
      CHECK_THROWS_WITH(read(kind, {0, 1, 3}, {0, -1, 1}), says("value number 2 is -1"));
      CHECK_THROWS_WITH(read(kind, {0, 4, 3}, {0, 0, 1}), says("/X/indptr must rise from 0 to 3"));
    }
  });
}

TEST_CASE("IDX images find their labels, and inputs are joined in order", "[ranks]") {
  at_each_desk([&](const Desk& desk) {
    desk.put("train-labels-idx1-ubyte.gz", "\0\0\x08\1\0\0\0\3\7\2\7"s);
    const Input train = read_input(desk.context, desk.put("train-images-idx3-ubyte.gz", idx_images()));
    const Input more =
        read_input(desk.context, desk.put("more.mtx", market("coordinate real general\n2 2 1\n2 1 0.1\n")));
    const Whole joined = desk.gather(join_inputs(desk.comm, {train, more, train}));
    CHECK(joined.values == Numbers{1, 0, 0, 4, 5, 6, 0, 0, 0.1, 0, 1, 0, 0, 4, 5, 6});
    CHECK(joined.labels == Strings{"7", "2", "7", "", "", "7", "2", "7"});
  });
}

TEST_CASE("an edge list becomes a network whose nodes keep their names", "[ranks]") {
  at_each_desk([&](const Desk& desk) {
    const std::string labels = desk.put("labels.txt", "b blue\n10 red\n");
    const Input input = read_input(
        desk.context, desk.put("a.edges", "10 9 2\nb 10 1\n10 b 4\n9 9 1\n10 9 1\n"), {.labels = labels});
    REQUIRE(input.network);
    CHECK(desk.gather(input).names == Strings{"9", "10", "b"});
    CHECK(desk.gather(input).labels == Strings{"", "red", "blue"});
    CHECK(desk.comm.concatenate<Row>(input.network->columns) == Buffer<Row>{0, 2, 1});
    CHECK(desk.comm.concatenate<float>(input.network->values) == Buffer<float>{3, 4, 1});
    CHECK(desk.read(desk.put("b.edges", "7 007\n99999999999 \"7\"\n0 16777216\n")).names ==
          Strings{"0", "007", "7", "16777216", "99999999999"});
    const Input numbered = read_input(desk.context, desk.put("c.edges", "30 4\n4 100\n100 30\n"));
    CHECK(desk.gather(numbered).names == Strings{"4", "30", "100"});
    CHECK(desk.comm.concatenate<Row>(numbered.network.value().columns) == Buffer<Row>{2, 0, 1});
    CHECK_THROWS_WITH(input.require_points("TriMap"), says("TriMap needs points"));
  });
}

}  // namespace flatland::io::testing
