#include "comm/handover.hpp"

#include "comm/rows.hpp"
#include "support/catch.hpp"
#include "support/ranks.hpp"

namespace flatland {
using namespace testing;

TEST_CASE("a race stops every rank when one has finished, round after round", "[ranks]") {
  on_each_rank_count([](const Comm& comm) {
    Context context(comm, {});
    context.evens_out = true;
    for (int round = 0; round < 12; ++round) {
      const bool is_quick = round % comm.size() == comm.rank() || round % 3 == 0;
      const Range rows{7, is_quick ? 7 + 10 * round : Index{1} << 60};
      Index done = rows.begin;
      bool is_in_order = true;
      const auto [rows_done, left] = race(context, rows, 4, [&](Range piece) {
        is_in_order &= std::exchange(done, piece.end) == piece.begin;
      });
      CHECK(is_in_order);
      CHECK(rows_done == done - rows.begin);
      CHECK(left.begin == done);
      CHECK(left.end == rows.end);
      CHECK(comm.any(left.size() == 0));
    }
  });
}

TEST_CASE("a handover evens the rows out up to its limit, and brings each answer home", "[ranks]") {
  const Index most = GENERATE(0, 3000, 12'000);
  on_each_rank_count([&](const Comm& comm) {
    const Range left = comm.is_root() ? Range{5, 12'005} : Range{9, 9};
    const Handover handover(comm, {0, left}, most);
    if (comm.is_root()) CHECK(handover.kept().size() == std::max(12'000 - most, Index{12'000} / comm.size()));
    const Buffer<Row> given = numbers_of(handover.given());
    Matrix<Row> guests = handover.send(as_column(given));
    CHECK(guests.rows() <= std::min(most, Index{12'000} / comm.size()));
    for (Row& value : guests.values()) value *= 2;
    Matrix<Row> answers(left.end, 1, 0);
    handover.answer<Row>(guests, answers);
    Matrix<Row> expected(left.end, 1, 0);
    for (const Row row : given) expected(row, 0) = 2 * row;
    CHECK(answers == expected);
  });
}

TEST_CASE("a handover gives a rank that was three times as quick three times the rows", "[ranks]") {
  on_each_rank_count([](const Comm& comm) {
    const Index rows = Index{2000} * (3 * comm.size() - 2);
    const RaceResult result = comm.is_root() ? RaceResult{99, {0, rows}} : RaceResult{299, {}};
    const Handover handover(comm, result, rows);
    const Buffer<Row> given = numbers_of(handover.given());
    const Index guests = handover.send(as_column(given)).rows();
    CHECK(handover.kept().size() + guests == (comm.is_root() ? 2000 : 6000));
  });
}

}  // namespace flatland
