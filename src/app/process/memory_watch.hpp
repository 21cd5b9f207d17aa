#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

namespace flatland::app {

/// Finds the process's peak memory within a stretch of time. The kernel's high-water mark gives it exactly
/// where that rose; otherwise a thread samples it. Resetting the mark would mislead anyone who measures the
/// process from outside.
class MemoryWatch {
 public:
  MemoryWatch();
  MemoryWatch(const MemoryWatch&) = delete;
  MemoryWatch& operator=(const MemoryWatch&) = delete;
  ~MemoryWatch();

  void restart();
  double peak_mib();

 private:
  void keep_sampling();

  std::mutex mutex_;
  std::condition_variable wake_;
  bool finished_ = false;
  double sampled_mib_ = 0;
  double mark_at_start_mib_ = 0;
  std::thread sampler_;
};

}  // namespace flatland::app
