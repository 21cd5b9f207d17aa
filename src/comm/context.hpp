#pragma once

#include <string_view>

#include "comm/comm.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "flatland/options.hpp"

namespace flatland {

/// What every distributed step needs. It holds the thread count for as long as it lives.
class Context {
 public:
  Context(const Comm& communicator, const RunOptions& options, Observer* observer = nullptr);

  Random random(std::string_view purpose) const { return {seed, purpose}; }
  Observer& observer() const { return observer_ != nullptr ? *observer_ : silent_; }

  Comm comm;
  std::uint64_t seed;
  /// Whether quick ranks take work from slow ones. Where ranks share cores, their pace means nothing.
  bool evens_out = false;

 private:
  Context(const Comm& communicator, const RunOptions& options, Observer* observer, int free_cores);

  ThreadScope threads_;
  Observer* observer_;
  mutable Observer silent_;
};

/// Collective. For times when there is nothing to save. `doing` completes "stopped while".
void stop_if_asked(const Context& context, std::string_view doing);

/// Tells the observer where a phase begins and ends. The name must outlive it.
class Phase {
 public:
  Phase(const Context& context, std::string_view name);
  Phase(const Phase&) = delete;
  Phase& operator=(const Phase&) = delete;
  ~Phase();

 private:
  const Context& context_;
  std::string_view name_;
  Traffic before_;
};

}  // namespace flatland
