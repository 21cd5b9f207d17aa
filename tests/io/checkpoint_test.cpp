#include "io/checkpoint.hpp"

#include <unistd.h>

#include <fstream>
#include <iterator>

#include "support/catch.hpp"
#include "support/ranks.hpp"

namespace flatland::io {
namespace {

constexpr std::string_view kKeptCheckpoint = FLATLAND_SOURCE_DIR "/tests/io/data/checkpoint-v1.h5";
Attributes kept_job() {
  return {{"input_checksum", "0123456789abcdef"}, {"seed", std::int64_t{42}}, {"umap.min_dist", 0.1}};
}

constexpr Index kKeptRows = 7;

/// first, first + 1, ... in rows.
template <class T>
Matrix<T> counting_from(T first, Index cols) {
  Matrix<T> matrix(kKeptRows, cols);
  for (T& value : matrix.values()) value = first++;
  return matrix;
}

void save_known_state(const Comm& comm, const std::filesystem::path& file) {
  const auto share = [&](auto first, Index cols) {
    return testing::share_of(comm, counting_from(first, cols));
  };
  CheckpointFiles store(comm, file, kept_job(), 0);
  store.save_search({share(Row{0}, 1), {share(Row{100}, 3), share(0.5F, 3), 0.75}});
  store.save_layout({}, 42, {17, share(-3.0F, 2), share(0.25F, 2), share(9.0F, 2)});
}

void check_known_state(const Comm& comm, const std::filesystem::path& file) {
  CheckpointFiles store(comm, file, kept_job(), 0);
  const SearchState search = store.load_search().value();
  CHECK(testing::whole(comm, search.order) == counting_from<Row>(0, 1));
  CHECK(testing::whole(comm, search.neighbors.indices) == counting_from<Row>(100, 3));
  CHECK(testing::whole(comm, search.neighbors.distances) == counting_from(0.5F, 3));
  CHECK(search.neighbors.recall == 0.75);
  const LayoutState layout = store.load_layout({}, 42).value();
  CHECK(layout.epoch == 17);
  CHECK(testing::whole(comm, layout.coordinates) == counting_from(-3.0F, 2));
  CHECK(testing::whole(comm, layout.velocity) == counting_from(0.25F, 2));
  CHECK(testing::whole(comm, layout.scale) == counting_from(9.0F, 2));
  CHECK_FALSE(store.load_layout({}, 43));
}

/// A checkpoint's name that all ranks share. Its files go with it.
struct ScratchCheckpoint {
  explicit ScratchCheckpoint(Comm communicator)
      : comm(std::move(communicator)),
        file(std::filesystem::temp_directory_path() /
             ("flatland-checkpoint-" + std::to_string(comm.max(getpid())))) {}
  ~ScratchCheckpoint() {
    comm.barrier();
    if (comm.is_root()) std::filesystem::remove(file);
    if (comm.is_root()) std::filesystem::remove(CheckpointFiles::search_file(file));
  }

  Comm comm;
  std::filesystem::path file;
};

TEST_CASE("A checkpoint comes back in another partition", "[ranks]") {
  testing::on_each_rank_count([](const Comm& comm) {
    const ScratchCheckpoint scratch(comm);
    save_known_state(comm, scratch.file);
    check_known_state(comm, scratch.file);
  });
}

TEST_CASE("A checkpoint of format version 1 opens", "[ranks]") {
  testing::on_each_rank_count([](const Comm& comm) { check_known_state(comm, kKeptCheckpoint); });
}

TEST_CASE("One flipped bit in a checkpoint is found") {
  const ScratchCheckpoint scratch{Comm(MPI_COMM_SELF)};
  save_known_state(scratch.comm, scratch.file);
  std::ifstream saved(scratch.file, std::ios::binary);
  std::string bytes(std::istreambuf_iterator<char>(saved), {});
  const Matrix<float> velocity = counting_from(0.25F, 2);
  const std::string_view stored(reinterpret_cast<const char*>(velocity.data()),
                                velocity.values().size_bytes());
  bytes.at(bytes.find(stored)) ^= 1;
  std::ofstream(scratch.file, std::ios::binary) << bytes;

  CheckpointFiles store(scratch.comm, scratch.file, kept_job(), 0);
  CHECK_THROWS_WITH(store.load_layout({}, 42), testing::says("damaged in /layout/velocity"));
}

TEST_CASE("A search that another job left behind is not used") {
  const ScratchCheckpoint scratch{Comm(MPI_COMM_SELF)};
  save_known_state(scratch.comm, scratch.file);
  std::filesystem::remove(scratch.file);
  CHECK_FALSE(CheckpointFiles(scratch.comm, scratch.file, {{"seed", std::int64_t{1}}}, 0).load_search());
}

}  // namespace
}  // namespace flatland::io
