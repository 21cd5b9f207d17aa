#include <fmt/core.h>

#include <cmath>

#include "io/columns.hpp"
#include "io/support.hpp"
#include "io/text/records.hpp"

namespace flatland::io::testing {
namespace {

std::string lines(int count, const std::function<std::string(int)>& line) {
  std::string text;
  for (int row = 0; row < count; ++row) text += line(row) + "\n";
  return text;
}

}  // namespace

TEST_CASE("a table reads like its clean twin however it was saved", "[ranks]") {
  const Strings twins{
      "1.5,2\n-3,4.25\n50,0.5\n",
      "1.5,2\n-3,4.25\n50,0.5",
      "\ufeffa,b\r\n1.5,2\r\n-3,4.25\r\n50,0.5\r\n",
      "a,b\r1.5,2\r-3,4.25\r50,0.5\r",
      "a\tb\n1.5\t2\n-3\t4.25\n50\t.5\n",
      "a;b\n1,5;2\n-3;4,25\n50;0,5\n",
      "sep=;\na;b\n1.5;2\n-3;4.25\n50;0.5\n",
      "a,b\n\"1,5\",2\n-3,\"4,25\"\n50,\"0,5\"\n",
      "\"1.5\",\"2\"\n\"-3\",\"4.25\"\n\"50\",\"0.5\"\n",
      "# a b\n1.5e+00 2e+00\n  -3   4.25\n+50 0.5 \n# the end\n",
      "1.5, 2\n-3, 4.25\n50, 0.5\n",
      "My measurements,\n,\na,b\n1.5,2\n,\n\n-3,4.25\n50,0.5\n,\n",
      "My measurements\n\n1.5,2\n-3,4.25\n50,0.5\n",
      ",a,b,\n,1.5,2,\n,-3,4.25,\n,50,0.5,\n",
      "a,b\n1.5,2,\n-3,4.25,\n50,0.5,\n",
      ",0,1\n0,1.5,2\n1,-3,4.25\n2,50,0.5\n",
      "0,1\n1.5,2\n-3,4.25\n50,0.5\n",
      ",400,410\np,1.5,2\nq,-3,4.25\nr,50,0.5\n",
      "\"a\" \"b\"\n\"1\" 1.5 2\n\"2\" -3 4.25\n\"3\" 50 0.5\n",
      "Unnamed: 0,PatientId,a,b,target\n0,17,1.5,2,1\n1,4,-3,4.25,0\n2,4,50,0.5,1\n",
      "\"two\nlines\",b,day\n1.5,2,2024-01-01\n-3,4.25,2024-01-02\n50,0.5,2024-01-03\n",
      "3 2\n1.5 2\n-3 4.25\n50 0.5\n",
      "3 2\n7 1.5 2\n9 -3 4.25\n8 50 0.5\n",
  };
  at_each_desk([&](const Desk& desk) {
    for (const std::string& twin : twins) {
      CAPTURE(twin);
      Whole table;
      CHECK_NOTHROW(table = desk.read_text(twin));
      CHECK(table.cols == 2);
      CHECK(table.values == Numbers{1.5, 2, -3, 4.25, 50, 0.5});
    }
  });
}

TEST_CASE("tables that pandas, R and LibreOffice wrote load without options", "[ranks]") {
  at_each_desk([&](const Desk& desk) {
    for (const char* name : {"pandas.csv", "r.csv", "r-csv2.csv", "r-table.txt", "libreoffice.csv"}) {
      CAPTURE(name);
      const Whole table = desk.read(fixture(name));
      CHECK(table.values == Numbers{1.5, 0, 2, 0, -3, 0, 4.25, 0, 0, 0, 7, 8});
      CHECK(table.labels == Strings{"T cell", "B, naïve", "", "T cell"});
      CHECK(table.names == Strings{"c1", "c2", "c3", "c4"});
    }
  });
}

TEST_CASE("options choose a table's columns", "[ranks]") {
  at_each_desk([&](const Desk& desk) {
    const std::string text = "a,b,c,d\n1,2,3,7\n4,5,6,-8\n";
    CHECK(desk.read_text(text, {.columns = "a,3-"}).values == Numbers{1, 3, 7, 4, 6, -8});
    CHECK(desk.read_text(text, {.exclude = "b,d"}).values == Numbers{1, 3, 4, 6});
    const Whole table = desk.read_text(text, {.labels = "d", .row_names = "1"});
    CHECK(table.values == Numbers{2, 3, 5, 6});
    CHECK(table.labels == Strings{"7", "-8"});
    CHECK(table.names == Strings{"1", "4"});
    CHECK(desk.read_text("0,1\n1,0\n", {.header = "no"}).values == Numbers{0, 1, 1, 0});
    CHECK(desk.read_text("a,b\n\"1,250\",2\n", {.decimal = "comma"}).values == Numbers{1.25, 2});
    CHECK(desk.read_text("a,label\n1,caf\xe9\n2,\"say \"\"hi\"\"\"\n").labels ==
          Strings{"café", "say \"hi\""});
    CHECK_THROWS_WITH(desk.read_text(text, {.labels = "e"}), says("no column 'e'") && says("'a', 'b'"));
  });
}

TEST_CASE("a flawed or ambiguous table is refused with the place", "[ranks]") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a,b\n1,2\n3,\n5,6\n", "line 3, column 2 ('b') is empty"},
      {",2.5,3\n4,5,6\n7,8,9\n", "line 1, column 1 is empty"},
      {"1,2\n3,4\nnan,6\n", "line 3, column 1 is NaN"},
      {"1,2\n3,1e999\n", "line 2, column 2 is infinite"},
      {"a,b\n1,NA\n3,4\n", "line 2, column 2 ('b') is 'NA', a missing value"},
      {"1,2,3\n4,x,6\n7,8,9\n", "line 2, column 2 is 'x', which is not a number"},
      {"1,2,3\n4,5\n7,8,9\n", "line 2 has 2 cells, but the table has 3"},
      {"1,2\n4,5,6\n7,8,9\n", "line 1 has 2 cells"},
      {"1,2\n4,5,6\n7,8\n", "line 2 has 3 cells"},
      {"1,2\n3,\"4\n5,6\n", "line 2 has a quote that is never closed"},
      {"400.5,401,401.5,402\n3,1,2,0\n1,0,5,1\n4,4,2,1\n", "--header yes or --header no"},
      {"a,b\n1,?\n2,0.5\n4,?\n", "line 2, column 2 ('b') is '?'"},
      {"a,b\n", "no column of numbers"},
      {"\n \n", "is empty"},
      {"a,b\n\"1,250\",2\n", "decimals or thousands"},
      {"a,b\n1,12%\n2,5%\n", "column 2 ('b') holds formatted numbers"},
      {"0,1\n1,0\n1,1\n", "--header yes or --header no"},
      {"name,a\np,1\nq,2\nTotal,3\n", "seems to hold sums"},
      {"9 3\n1 2 3\n4 5 6\n", "promises 9 rows, but 2 follow"},
      {std::string("\xff\xfe"
                   "1\0",
                   4),
       "UTF-16"},
      {lines(6, [](int row) { return fmt::format("{},0.{}", row + 1, 9 - row); }),
       "column 1 may only number the rows"},
      {lines(30, [](int row) { return fmt::format("{},0.5", row * 7 % 31 + 100); }), "may be an identifier"},
      {lines(30, [](int row) { return fmt::format("0.{}1,{}", row, row % 3); }), "column 2 has few values"},
      {lines(30, [](int row) { return fmt::format("{} {} 1", row / 3, row * 5); }), "--format edges"},
  };
  at_each_desk([&](const Desk& desk) {
    for (const auto& flawed : cases) {
      CAPTURE(flawed.first);
      CHECK_THROWS_WITH(desk.read_text(flawed.first), says("table.txt") && says(flawed.second));
    }
  });
}

TEST_CASE("a column of classes or identifiers does not pass for a feature", "[ranks]") {
  const Random random(3, "doubts");
  const auto real = [&](int row) { return fmt::format("{:.4f}", random.at(row).normal()); };
  const auto reals = [&](int row) { return real(2 * row) + "," + real(2 * row + 1); };
  const auto pixels = [&](int row) {
    return fmt::format("0,{},{},{}", random.at(row).below(256), row % 3 * random.at(row).at(1).below(99),
                       random.at(row).at(2).below(200));
  };
  const auto table = [](const std::string& header, int rows, const auto& left, const auto& right) {
    return header + lines(rows, [&](int row) { return fmt::format("{},{}", left(row), right(row)); });
  };
  const auto digit = [](int row) { return row % 10; };
  const auto rare = [](int row) { return row % 11 == 0 ? 1'000'000 : 7; };
  const auto sorted = [](int row) { return row / 2500; };
  const auto shuffled = [](int row) { return row * 37 % 101; };
  const auto digit_and_real = [&](int row) { return fmt::format("{},{}", row % 3, real(row + 999)); };
  const auto code_and_name = [](int row) { return fmt::format("{},k{}", 5 + row % 3, row % 3); };
  struct Doubt {
    std::string text;
    std::string cause;
    std::string column;
  };
  const std::vector<Doubt> doubts{
      {table("a,b,grade\n", 40, reals, digit), "column 3 ('grade') has few values", "3"},
      {table("grade,a,b\n", 40, rare, reals), "--labels 1 or --exclude 1", "1"},
      {table("a,b,grade,c\n", 40, reals, digit_and_real), "column 3 ('grade') has few values", "3"},
      {table("", 5000, reals, sorted), "column 3 has few values", "3"},
      {table("", 200, digit, pixels), "column 1 has few values", "1"},
      {table("p0,p1,p2,p3,sick\n", 200, pixels, rare), "column 5 ('sick') has few values", "5"},
      {table("a,b,code,label\n", 40, reals, code_and_name), "may be the labels again", "3"},
      {table("a,b,subject\n", 101, reals, shuffled), "may be an identifier", "3"},
      {table("", 101, shuffled, pixels), "may be an identifier", "1"},
  };
  const auto age = [&](int row) { return 18 + random.at(row).at(3).below(60); };
  const auto rating = [&](int row) { return 1 + random.at(row).at(4).below(5); };
  const auto ratings = [&](int row) { return fmt::format("{},{}", rating(row + 500), rating(row + 900)); };
  const auto count = [&](int row) { return static_cast<int>(-std::log(1 - random.at(row).at(5).uniform())); };
  const auto digit_and_name = [](int row) { return fmt::format("{},k{}", row % 10, row % 3); };
  const Strings plain{
      table("age,a,b\n", 300, age, reals), table("", 300, rating, ratings),
      table("", 300, count, pixels),       table("", 300, pixels, pixels),
      table("a,b,c\n", 40, reals, sorted), table("a,b,grade,label\n", 40, reals, digit_and_name)};
  at_each_desk([&](const Desk& desk) {
    for (const Doubt& doubt : doubts) {
      CAPTURE(doubt.text.substr(0, 80));
      CHECK_THROWS_WITH(desk.read_text(doubt.text), says("table.txt") && says(doubt.cause));
      CHECK(desk.read_text(doubt.text, {.exclude = doubt.column}).cols >= 2);
    }
    CHECK(desk.read_text(doubts[0].text, {.labels = "grade"}).values ==
          desk
              .read_text(table(
                  "", 40, [&](int row) { return real(2 * row); }, [&](int row) { return real(2 * row + 1); }))
              .values);
    CHECK(desk.read_text(doubts[0].text, {.labels = "none"}).cols == 3);
    for (const std::string& text : plain) {
      CAPTURE(text.substr(0, 80));
      CHECK_NOTHROW(desk.read_text(text));
    }
  });
}

TEST_CASE("ranks and threads share a long table whose cells hold line breaks", "[ranks]") {
  constexpr int kRows = 30'000;
  const auto value = [](int row) { return Random(5, "table").at(row).normal(); };
  const auto line = [&](int row) { return fmt::format("\"r\n{}\",{},{}", row, value(row), row % 7); };
  const std::string text = "id,x,label\n" + lines(kRows, line);
  const std::string flawed =
      "id,x,label\n" + lines(kRows, [&](int row) { return row % 9000 == 8999 ? "r,?,1" : line(row); });
  Numbers values;
  Strings names;
  for (int row = 0; row < kRows; ++row) {
    values.push_back(value(row));
    names.push_back(fmt::format("r\n{}", row));
  }
  at_each_desk([&](const Desk& desk) {
    for (const char* name : {"long.csv", "long.csv.gz"}) {
      const Whole table = desk.read(desk.put(name, text));
      CHECK((table.values == values));
      CHECK((table.names == names));
      CHECK(table.labels.back() == "4");
      CHECK_THROWS_WITH(desk.read(desk.put(name, flawed)), says("line 18000, column 2"));
    }
    const std::string packed = contents_of(desk.put("long.csv.gz", text));
    CHECK_THROWS_WITH(desk.read(desk.put("cut.csv", packed.substr(0, packed.size() - 9))), says("cut short"));
  });
}

TEST_CASE("a line past the limit is refused") {
  at_each_desk([&](const Desk& desk) {
    const std::string text = "1\n2\n" + std::string(kLongestLine + 2, '7');
    CHECK_THROWS_WITH(desk.read(desk.put("line.csv.gz", text)), says("line 3 is longer than the limit"));
  });
}

TEST_CASE("labels come from a file, in order or by name", "[ranks]") {
  at_each_desk([&](const Desk& desk) {
    const std::string points = desk.put("points.csv", "id,a\np,1\nq,2\nr,3\n");
    const auto labels = [&](std::string_view text, const std::string& column = "") {
      return desk.read(points, {.labels = desk.put("labels.csv", text) + column}).labels;
    };
    CHECK(labels("T cell 1\nB cell 2\nB cell 2\n") == Strings{"T cell 1", "B cell 2", "B cell 2"});
    CHECK(labels("kind\nu\n\"\"\nu\n") == Strings{"u", "", "u"});
    CHECK(labels("1.000e+00\n-2.000e+00\n1.000e+00\n") == Strings{"1", "-2", "1"});
    CHECK(labels(",0\n0,5\n1,6\n2,5\n") == Strings{"5", "6", "5"});
    CHECK(labels("id,kind\nr,w\np,u\nq,v\n") == Strings{"u", "v", "w"});
    CHECK(labels("id,kind,size\np,u,1\nq,v,2\nr,w,2\n", ":/size") == Strings{"1", "2", "2"});
    CHECK_THROWS_WITH(labels("id,kind\nr,w\np,u\nz,v\n"), says("none named 'q'"));
    CHECK_THROWS_WITH(labels("1\n2\n1\n2\n"), says("has 4 values, but there are 3 points"));
    const std::string numbers = desk.put("numbers.txt", "10\n9\n-1\n");
    CHECK(read_labels(desk.context, numbers, 3).names == Strings{"-1", "9", "10"});
    const auto column_of = [&](std::string_view text) {
      const Texts texts = read_texts(desk.context, "a", 3, desk.put("column.csv", text));
      REQUIRE(holds_numbers(desk.comm, texts));
      return desk.comm.concatenate<double>(as_numbers(desk.comm, texts, "a").values());
    };
    CHECK(column_of("b;a\n1;0,5\n1;1,5\n1;2,5\n") == Buffer<double>{0.5, 1.5, 2.5});
    CHECK_THROWS_WITH(column_of("b,a\n1,1\n1,2\n1,x\n"), says("row 3 holds 'x'"));
  });
}

}  // namespace flatland::io::testing
