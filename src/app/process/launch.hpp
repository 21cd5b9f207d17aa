#pragma once

#include <string_view>

#include "comm/comm.hpp"

namespace flatland::app {

/// MPI, for as long as this lives.
class MpiScope {
 public:
  MpiScope();
  MpiScope(const MpiScope&) = delete;
  MpiScope& operator=(const MpiScope&) = delete;
  ~MpiScope();
};

/// Refuses to be one of several copies that each believe they are alone, and would overwrite each other.
void check_launcher(const Comm& world);

/// Collective. Unlike nodes give the same bits only on the same instruction set: the widest that all have.
void agree_on_instruction_set(const Comm& world);

/// Prints one message, however many ranks call this. Aborts the job with `status` unless they all do.
void report_failure(const Comm& world, std::string_view message, int status);

}  // namespace flatland::app
