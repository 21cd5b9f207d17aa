// Times one call of the library on rows that are already in memory, and prints its seconds.
//
//   time_library embed POINTS METHOD DIMS      time_library score POINTS MAP MEASURE
//   time_library neighbors POINTS METRIC       time_library transform POINTS MAP NEW_POINTS
//
// `time_library methods` and `time_library measures` list what there is to time.
#include <array>
#include <cstdio>
#include <functional>

#include "core/fail.hpp"
#include "flatland/score.hpp"
#include "flatland/transform.hpp"
#include "io/input.hpp"

namespace flatland {
namespace {

using Words = std::vector<std::string>;

void print_seconds(const Comm& comm, const std::function<void()>& call) {
  MPI_Barrier(comm.handle());
  const double start = MPI_Wtime();
  call();
  const double seconds = comm.max(MPI_Wtime() - start);
  if (comm.is_root()) fmt::print("{}\n", seconds);
}

void time_embed(const Context& context, const Words& words) {
  const Points points = io::read_input(context, words.at(0)).points;
  EmbedOptions options;
  options.method = words.at(1);
  options.dims = std::stoi(words.at(2));
  print_seconds(context.comm, [&] { embed(context.comm.handle(), points, options); });
}

void time_neighbors(const Context& context, const Words& words) {
  const Points points = io::read_input(context, words.at(0)).points;
  NeighborOptions options;
  options.metric = words.at(1);
  print_seconds(context.comm, [&] { find_neighbors(context.comm.handle(), points, options); });
}

void time_score(const Context& context, const Words& words) {
  const io::Input input = io::read_input(context, words.at(0));
  const Points map = io::read_map(context, words.at(1)).points;
  ScoreOptions options;
  options.measures = words.at(2);
  print_seconds(context.comm,
                [&] { score(context.comm.handle(), map, input.labels, input.points, options); });
}

void time_transform(const Context& context, const Words& words) {
  const Points fitted = io::read_input(context, words.at(0)).points;
  const Matrix<float> map = io::as_floats(io::read_map(context, words.at(1)).points);
  const Points new_points = io::read_input(context, words.at(2)).points;
  print_seconds(context.comm, [&] { transform(context.comm.handle(), fitted, map, new_points, {}); });
}

void list_methods(const Context& /*context*/, const Words& /*words*/) {
  for (const std::string& name : method_names()) fmt::print("{}\n", name);
}

void list_measures(const Context& /*context*/, const Words& /*words*/) {
  for (const MeasureInfo& measure : measure_infos()) fmt::print("{}\n", measure.name);
}

struct Job {
  std::string_view name;
  void (*run)(const Context& context, const Words& words);
};

constexpr auto kJobs = std::to_array<Job>({
    {"embed", time_embed},
    {"neighbors", time_neighbors},
    {"score", time_score},
    {"transform", time_transform},
    {"methods", list_methods},
    {"measures", list_measures},
});

void run_job(const Words& words) {
  const Context context(Comm(MPI_COMM_WORLD), {});
  find_named(kJobs, words.at(0), "job").run(context, Words(words.begin() + 1, words.end()));
}

}  // namespace
}  // namespace flatland

int main(int argc, char** argv) {
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  try {
    flatland::run_job({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "time_library: {}\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
