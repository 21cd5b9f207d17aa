#include <atomic>
#include <thread>

#include "layout/epochs.hpp"
#include "layout/pool.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/ranks.hpp"

namespace flatland {
using namespace testing;
namespace {

/// Pulls towards the origin, and is slow on the first rank.
class LaggingPull : public ForceTerm {
 public:
  void add(const Epoch& epoch, Range window, MatrixView<float> forces) override {
    if (epoch.context.comm.is_root() && window.begin == 0)
      std::this_thread::sleep_for(std::chrono::milliseconds(30));
    std::ranges::transform(forces.values(), epoch.anchors(window).values(), forces.data(), std::minus());
  }
};

class CountedRepulsion : public PoolRepulsion {
 public:
  using PoolRepulsion::PoolRepulsion;

  void write_field(const Epoch& epoch, Range rows, MatrixView<float> field) const override {
    guests += rows.size();
    PoolRepulsion::write_field(epoch, rows, field);
  }

  mutable std::atomic<Index> guests = 0;
};

}  // namespace

TEST_CASE("ranks that relieve a slow one draw the map of a single rank", "[ranks]") {
  const Matrix<float> start = noise(66'001, GENERATE(2, 3));
  const Matrix<float> strengths = noise(start.rows(), 1, 2);
  const auto map_on = [&](const Comm& comm) {
    Context context(comm, {.threads = 1 + comm.size() % 2});
    context.evens_out = comm.size() > 1;
    const Matrix<float> own_strengths = share_of(comm, strengths);
    Objective objective;
    objective.add<LaggingPull>();
    objective.add<CountedRepulsion>(kernels::PairLaw{kernels::PairLaw::kCauchy}, 2,
                                    Buffer<float>(std::from_range, own_strengths.values()));
    objective.step = falling_adam(0.1, 5);
    LayoutState state = first_state(share_of(comm, start));
    const Partition owners = comm.partition(state.coordinates.rows());
    run_epochs(context, owners, objective, connect(comm, owners, Exchange::kAllreduce, objective), 5, state,
               [] {});
    const Index guests = dynamic_cast<CountedRepulsion&>(*objective.terms.back()).guests;
    CHECK(comm.any(guests > 0) == context.evens_out);
    return whole(comm, state.coordinates);
  };
  const Matrix<float> alone = map_on(Comm(MPI_COMM_SELF));
  on_each_rank_count([&](const Comm& comm) { CHECK(map_on(comm) == alone); });
}

}  // namespace flatland
