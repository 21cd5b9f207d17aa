#include "app/sizing/machine.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>

#include "core/parallel.hpp"
#include "core/random.hpp"

namespace flatland::app {
namespace {

/// Where one rank runs.
struct Seat {
  std::uint64_t node;
  cpu_set_t cores;
};

std::string first_word_of(const std::filesystem::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

/// 0 where there is no number, as for "max".
double leading_number(const char* text) {
  return text == nullptr ? 0 : std::strtod(text, nullptr);
}

/// The limits of this process's control group and of those above it, in version 1 or 2.
std::vector<double> control_group_limits() {
  std::vector<double> limits;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && !line.contains(":memory:")) continue;
    std::filesystem::path folder = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (const auto& step : std::filesystem::path(line.substr(line.find('/')))) {
      folder /= step.relative_path();
      limits.push_back(
          leading_number(first_word_of(folder / (unified ? "memory.max" : "memory.limit_in_bytes")).c_str()));
    }
  }
  return limits;
}

}  // namespace

Placement find_placement(const Comm& comm) {
  const std::string boot = first_word_of("/proc/sys/kernel/random/boot_id");
  Seat own{hash_bytes(std::as_bytes(std::span(boot))), {}};
  sched_getaffinity(0, sizeof own.cores, &own.cores);
  const Buffer<Seat> seats = comm.concatenate(std::span<const Seat>(&own, 1));

  std::set<std::uint64_t> nodes;
  Index ranks_here = 0;
  // Each rank spreads its threads evenly over the cores that it may use.
  double threads_on_own_cores = 0;
  for (const Seat& seat : seats) {
    nodes.insert(seat.node);
    if (seat.node != own.node) continue;
    ++ranks_here;
    cpu_set_t both;
    CPU_AND(&both, &own.cores, &seat.cores);
    threads_on_own_cores += static_cast<double>(thread_count()) * CPU_COUNT(&both) / CPU_COUNT(&seat.cores);
  }
  return {std::ssize(nodes), ranks_here, comm.any(threads_on_own_cores > CPU_COUNT(&own.cores) + 0.01)};
}

void record_placement(const Comm& comm, io::Attributes& attributes) {
  const Placement placement = find_placement(comm);
  attributes["nodes"] = placement.nodes;
  attributes["shared_cores"] = std::int64_t{placement.shares_cores ? 1 : 0};
}

MemoryLimit memory_of_node() {
  MemoryLimit least{static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)), "the machine"};
  const auto lower_to = [&](double bytes, const char* source) {
    if (bytes > 0 && bytes < least.bytes) least = {bytes, source};
  };
  for (const double bytes : control_group_limits()) lower_to(bytes, "the control group");
  const auto variable = [](const char* name) { return leading_number(std::getenv(name)); };
  constexpr double kSlurmUnit = 1024 * 1024;
  lower_to(kSlurmUnit * variable("SLURM_MEM_PER_NODE"), "the SLURM job");
  lower_to(kSlurmUnit * variable("SLURM_MEM_PER_CPU") * variable("SLURM_CPUS_ON_NODE"), "the SLURM job");
  return least;
}

}  // namespace flatland::app
