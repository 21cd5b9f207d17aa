#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/sizing/byte_sizes.hpp"
#include "comm/comm.hpp"

namespace flatland::app {

/// What the busiest rank spent on a phase, by each yardstick.
struct PhaseLoad {
  std::string name;
  double seconds = 0;
  double cpu_seconds = 0;
  double bytes_sent = 0;
  double cell_bytes_sent = 0;
  double messages = 0;
  double peak_mib = 0;
};

/// The timings that one result records.
struct TimedRun {
  static constexpr std::string_view kTotal = "total";

  /// Collective.
  static TimedRun read(const Comm& comm, const std::string& file);

  double cores() const { return ranks * threads; }
  /// Zeros if it did not run.
  PhaseLoad phase(std::string_view name) const;

  std::string file;
  /// The method and the exchange, as in "umap, halo".
  std::string kind;
  /// Every parameter that shapes the work. Only runs that agree in these are compared.
  std::string parameters;
  std::string checksum;
  double rows = 0;
  double ranks = 1;
  double threads = 1;
  double nodes = 1;
  bool shares_cores = false;
  /// In the order in which they ran, and then kTotal.
  std::vector<PhaseLoad> phases;
};

/// The runs in groups of one kind and the same parameters, each by cores and then by rows. Of a run that was
/// repeated, the fastest stays. Where groups share a kind, the name of a file is added to it.
std::vector<std::vector<TimedRun>> comparable_groups(std::vector<TimedRun> runs);

}  // namespace flatland::app
