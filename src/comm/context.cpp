#include "comm/context.hpp"

#include <algorithm>

#include "core/bounds.hpp"

#include "core/fail.hpp"

namespace flatland {
namespace {

constexpr int kMostThreads = 4096;

int choose_threads(int asked, int free_cores) {
  check_between("threads", asked, 0, kMostThreads);
  // thread_count() honours OMP_NUM_THREADS.
  return asked > 0 ? asked : std::clamp(free_cores, 1, thread_count());
}

}  // namespace

Context::Context(const Comm& communicator, const RunOptions& options, Observer* observer)
    : Context(communicator, options, observer, communicator.free_cores()) {}

Context::Context(const Comm& communicator, const RunOptions& options, Observer* observer, int free_cores)
    : comm(communicator),
      seed(options.seed),
      threads_(choose_threads(options.threads, free_cores)),
      observer_(observer) {
  evens_out = comm.size() > 1 && !comm.any(thread_count() > free_cores);
}

void stop_if_asked(const Context& context, std::string_view doing) {
  if (context.comm.any(context.observer().wants_stop())) fail<Stopped>("stopped while {}", doing);
}

Phase::Phase(const Context& context, std::string_view name)
    : context_(context), name_(name), before_(context.comm.traffic()) {
  context_.observer().phase_began(name_);
}

Phase::~Phase() {
  const Traffic now = context_.comm.traffic();
  context_.observer().phase_ended(
      name_, {now.bytes_sent - before_.bytes_sent, now.messages - before_.messages,
              now.cpu_seconds - before_.cpu_seconds, now.cell_bytes_sent - before_.cell_bytes_sent});
}

}  // namespace flatland
