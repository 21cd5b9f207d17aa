#include "app/process/memory_watch.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <string>

namespace flatland::app {
namespace {

constexpr std::chrono::milliseconds kSamplingInterval{20};

double resident_mib() {
  double mapped_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1024 * 1024);
}

double high_water_mib() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") continue;
  double kib = 0;
  status >> kib;
  return kib / 1024;
}

}  // namespace

MemoryWatch::MemoryWatch() : sampler_([this] { keep_sampling(); }) {}

MemoryWatch::~MemoryWatch() {
  {
    const std::lock_guard lock(mutex_);
    finished_ = true;
  }
  wake_.notify_one();
  sampler_.join();
}

void MemoryWatch::restart() {
  const std::lock_guard lock(mutex_);
  mark_at_start_mib_ = high_water_mib();
  sampled_mib_ = resident_mib();
}

double MemoryWatch::peak_mib() {
  const std::lock_guard lock(mutex_);
  const double mark = high_water_mib();
  return mark > mark_at_start_mib_ ? mark : std::max(sampled_mib_, resident_mib());
}

void MemoryWatch::keep_sampling() {
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, kSamplingInterval, [&] { return finished_; })) {
    sampled_mib_ = std::max(sampled_mib_, resident_mib());
  }
}

}  // namespace flatland::app
