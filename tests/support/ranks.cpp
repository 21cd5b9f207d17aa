#include "support/ranks.hpp"

#include "support/catch.hpp"

namespace flatland::testing {

void on_each_rank_count(const std::function<void(const Comm&)>& test) {
  const Comm world(MPI_COMM_WORLD);
  for (int ranks = 1; ranks <= world.size(); ++ranks) {
    MPI_Comm part = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, world.rank() < ranks ? 0 : MPI_UNDEFINED, 0, &part);
    if (part == MPI_COMM_NULL) continue;
    CAPTURE(ranks, world.rank());
    test(Comm(part));
    MPI_Comm_free(&part);
  }
}

Range share_of(const Comm& comm, Index rows) {
  std::vector<Index> weights(comm.size());
  for (int rank = 0; rank < comm.size(); ++rank) weights[rank] = rank == 1 && comm.size() > 2 ? 0 : rank + 2;
  const Partition parts = Partition::of_sizes(weights);
  const Range own = parts[comm.rank()];
  return {own.begin * rows / parts.rows(), own.end * rows / parts.rows()};
}

}  // namespace flatland::testing
