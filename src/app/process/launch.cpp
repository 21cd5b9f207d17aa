#include "app/process/launch.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "core/fail.hpp"
#include "kernels/targets.hpp"

namespace flatland::app {
namespace {

constexpr double kSecondsForAllToFail = 2;
constexpr double kSecondsToHearOthers = 0.5;
constexpr std::chrono::seconds kWaitForAbort{5};
constexpr std::chrono::milliseconds kWaitForOutput{500};

bool has_launcher() {
  constexpr std::array kSigns{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK", "PMI_FD", "PMI_SIZE"};
  return std::ranges::any_of(kSigns, [](const char* name) { return std::getenv(name) != nullptr; });
}

/// Whether mpirun has put all ranks on this node.
bool has_one_node() {
  const char* here = std::getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
  const char* all = std::getenv("OMPI_COMM_WORLD_SIZE");
  return here != nullptr && all != nullptr && std::string_view(here) == all;
}

/// The user's own setting stays.
void preset(const char* name, const char* value) {
  setenv(name, value, 0);
}

/// Ranks on one node need no fabric or survey of devices, which take most of Open MPI's start-up. Across
/// nodes the same settings would turn off a cluster's fast network.
void skip_network(const char* transports, const char* collectives) {
  preset("OMPI_MCA_pml", "ob1");
  preset("OMPI_MCA_btl", transports);
  // Each component is a library to load.
  preset("OMPI_MCA_coll", collectives);
  preset("OMPI_MCA_osc", "^monitoring,rdma,pt2pt,ucx");
  preset("HWLOC_COMPONENTS", "-gl,-opencl,-pci,-linuxio,-x86");
  preset("HWLOC_PLUGINS_BLACKLIST", "hwloc_gl,hwloc_opencl,hwloc_pci,hwloc_xml_libxml");
}

void shorten_lone_start() {
  skip_network("self", "^adapt,han,inter,monitoring,sm,sync,tuned");
  preset("OMPI_MCA_op", "^avx");
  preset("OMPI_MCA_ess_singleton_isolated", "1");
  // Within a step of plain srun, such as an interactive shell, Open MPI 4 would abort for want of PMI.
  unsetenv("SLURM_STEP_ID");
}

/// Among the ranks that failed while the rest went on, whether this is the lowest.
bool is_first_to_fail(const Comm& world) {
  std::vector<MPI_Request> notices(world.size(), MPI_REQUEST_NULL);
  for (int rank = world.rank() + 1; rank < world.size(); ++rank) {
    MPI_Isend(nullptr, 0, MPI_BYTE, rank, 0, MPI_COMM_WORLD, &notices[rank]);
  }
  int heard = 0;
  const double deadline = MPI_Wtime() + kSecondsToHearOthers;
  while (MPI_Wtime() < deadline) {
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &heard, MPI_STATUS_IGNORE);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return heard == 0;
}

}  // namespace

MpiScope::MpiScope() {
  if (!has_launcher()) shorten_lone_start();
  if (has_one_node()) skip_network("self,vader", "^adapt,han,inter,monitoring,sm,sync");
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
}

MpiScope::~MpiScope() {
  MPI_Finalize();
}

void check_launcher(const Comm& world) {
  // The innermost launcher comes first: mpirun's ranks inherit the variables of the Slurm step that started
  // it.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const char* tasks = std::getenv(name);
    if (tasks == nullptr) continue;
    if (world.size() > 1 || std::strtol(tasks, nullptr, 10) <= 1) return;
    fail<UsageError>(
        "the launcher started {} unconnected copies ({}), which would overwrite each other: use "
        "'srun --mpi=pmix', or the mpirun of the MPI that flatland was built with",
        tasks, name);
  }
}

void agree_on_instruction_set(const Comm& world) {
  if (world.size() == 1) return;
  const std::vector<std::int64_t> own = kernels::instruction_sets();
  std::vector<std::int64_t> candidates = own;
  world.broadcast(candidates);
  for (const std::int64_t set : candidates) {
    if (world.any(!std::ranges::contains(own, set))) continue;
    kernels::use_instruction_set(set);
    return;
  }
  fail("the ranks' processors have no instruction set in common");
}

void report_failure(const Comm& world, std::string_view message, int status) {
  if (world.all_fail_within(kSecondsForAllToFail)) {
    if (world.is_root()) fmt::print(stderr, "flatland: {}\n", message);
    return;
  }
  if (!is_first_to_fail(world)) std::this_thread::sleep_for(kWaitForAbort);
  fmt::print(stderr, "flatland: {} (on rank {})\n", message, world.rank());
  // Open MPI 5 drops what a rank has printed but its launcher has not yet passed on.
  std::this_thread::sleep_for(kWaitForOutput);
  MPI_Abort(MPI_COMM_WORLD, status);
}

}  // namespace flatland::app
