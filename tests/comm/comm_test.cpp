#include <cmath>
#include <numeric>

#include "comm/exact_sum.hpp"
#include "comm/grouping.hpp"
#include "comm/nearby_values.hpp"
#include "comm/rows.hpp"
#include "core/fail.hpp"
#include "core/random.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/ranks.hpp"

namespace flatland {
using namespace testing;

TEST_CASE("rows are fetched and delivered, in pieces above the largest message", "[ranks]") {
  const Matrix<float> all = noise(200, 3);
  const std::vector<Row> order = Random(1, "test").shuffled_sample(200, 200);
  on_each_rank_count([&](const Comm& parent) {
    const Comm comm(parent.handle(), 20);
    const Matrix<float> owned = share_of(comm, all);
    const Range listed = Partition::even(200, comm.size())[comm.rank()];
    const RowRoute route(comm, comm.partition(owned.rows()),
                         std::span(order).subspan(listed.begin, listed.size()));
    const Matrix<float> fetched = route.fetch<float>(owned);
    for (Index at = 0; at < listed.size(); ++at) REQUIRE(fetched(at, 2) == all(order[listed.begin + at], 2));
    CHECK(route.deliver<float>(fetched) == owned);
    CHECK(whole(comm, owned) == all);
  });
}

TEST_CASE("shared rows keep a negative zero", "[ranks]") {
  on_each_rank_count([](const Comm& comm) {
    const Matrix<float> owned = share_of(comm, Matrix<float>(20, 1, -0.0F));
    const Matrix<float> shared = share_rows<float>(comm, owned, share_of(comm, 20), std::vector<Row>{19, 0});
    CHECK(std::signbit(shared(0, 0)));
    CHECK(std::signbit(shared(1, 0)));
  });
}

TEST_CASE("letters reach ranks that do not expect them, in pieces and round after round", "[ranks]") {
  on_each_rank_count([](const Comm& parent) {
    const Comm comm(parent.handle(), 20);
    for (int round = 0; round < 20; ++round) {
      const auto letter = [&](int from, int to) {
        std::vector<double> values(Random(round, "test").at(from).at(to).below(2) * (7 + from));
        std::ranges::iota(values, 100 * round + 10 * to);
        return values;
      };
      Letters<double> sent;
      Letters<double> expected;
      for (int other = 0; other < comm.size(); ++other) {
        if (!letter(comm.rank(), other).empty()) sent[other] = letter(comm.rank(), other);
        if (!letter(other, comm.rank()).empty()) expected[other] = letter(other, comm.rank());
      }
      CHECK(comm.post(sent) == expected);
    }
  });
}

TEST_CASE("a rank gets the values of the rows that it names, however often", "[ranks]") {
  const Matrix<float> all = noise(3000, 1);
  on_each_rank_count([&](const Comm& comm) {
    const Matrix<float> own = share_of(comm, all);
    std::vector<Row> named(2000);
    for (Index at = 0; at < 2000; ++at)
      named[at] = static_cast<Row>(Random(comm.rank(), "test").at(at).below(3000));
    const NearbyValues<float> values(comm, comm.partition(own.rows()), own.values(), named);
    CHECK(std::ranges::all_of(named, [&](Row row) { return values[row] == all(row, 0); }));
  });
}

TEST_CASE("a shift goes round the ring", "[ranks]") {
  on_each_rank_count([](const Comm& comm) {
    const int from = (comm.rank() + 1) % comm.size();
    CHECK(comm.shift<int>(std::vector<int>(comm.rank(), comm.rank()), -1) == Buffer<int>(from, from));
  });
}

// It takes 5 GiB, so it runs only when asked for: mpirun -n 2 test_comm "[large]"
TEST_CASE("messages of more than 2 GiB and 2^31 values arrive whole", "[.large]") {
  const Comm comm(MPI_COMM_WORLD);
  REQUIRE(comm.size() == 2);
  constexpr Index kBytes = (Index{1} << 31) + (Index{1} << 20);
  const auto byte_at = [](Index at) { return static_cast<std::uint8_t>(at % 251); };
  const auto make = [&] {
    std::vector<std::uint8_t> bytes(comm.is_root() ? kBytes : 0);
    for (Index at = 0; at < std::ssize(bytes); ++at) bytes[at] = byte_at(at);
    return bytes;
  };
  const auto check = [&](std::span<const std::uint8_t> bytes) {
    if (comm.is_root()) return;
    Index right = 0;
    for (Index at = 0; at < std::ssize(bytes); ++at) right += bytes[at] == byte_at(at) ? 1 : 0;
    CHECK(right == kBytes);
  };
  check(comm.shift<std::uint8_t>(make()));
  Letters<std::uint8_t> letters;
  letters[1] = make();
  check(comm.post(std::move(letters))[0]);
  std::vector<std::uint8_t> bytes = make();
  comm.broadcast(bytes);
  check(bytes);
  if (!comm.is_root()) std::ranges::fill(bytes, 0);
  comm.merge_disjoint(std::span(reinterpret_cast<Row*>(bytes.data()), kBytes / sizeof(Row)));
  check(bytes);
}

TEST_CASE("items gather at the owners of their keys", "[ranks]") {
  const Matrix<Row> keys(Buffer<Row>{4, 0, 4, 2, 0, 4, 1}, 7, 1);
  on_each_rank_count([&](const Comm& comm) {
    const Grouped grouped = group_by_key(comm, Partition::even(5, comm.size()), share_of(comm, keys));
    CHECK(comm.concatenate<Row>(grouped.items) == Buffer<Row>{1, 4, 6, 3, 0, 2, 5});
    std::vector<Index> sizes(grouped.places.parts());
    for (Index key = 0; key < grouped.places.parts(); ++key) sizes[key] = grouped.places[key].size();
    CHECK(comm.concatenate<Index>(sizes) == Buffer<Index>{2, 1, 1, 0, 3});
  });
}

TEST_CASE("an item with several keys gathers under each", "[ranks]") {
  const Matrix<Row> keys(Buffer<Row>{2, 1, 0, 2, 1, 2}, 3, 2);
  on_each_rank_count([&](const Comm& comm) {
    const Grouped grouped = group_by_key(comm, Partition::even(3, comm.size()), share_of(comm, keys));
    CHECK(comm.concatenate<Row>(grouped.items) == Buffer<Row>{1, 0, 2, 0, 1, 2});
  });
}

TEST_CASE("an exact sum keeps small terms beside large ones", "[ranks]") {
  Matrix<double> terms(1002, 1, 0.125);
  terms(0, 0) = 1e17;
  terms(1001, 0) = -1e17;
  on_each_rank_count(
      [&](const Comm& comm) { CHECK(exact_sum(comm, share_of(comm, terms).values()) == 125); });
}

TEST_CASE("one rank's error becomes everyone's", "[ranks]") {
  on_each_rank_count([](const Comm& comm) {
    const auto work = [&] {
      if (comm.rank() == comm.size() - 1) fail<UsageError>("the last rank");
    };
    CHECK_THROWS_MATCHES(comm.together(work), UsageError, Catch::Matchers::Message("the last rank"));
    CHECK(comm.all_fail_within(60));
  });
}

}  // namespace flatland
