#include "core/parallel.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>

namespace flatland {

int thread_count() {
  return omp_get_max_threads();
}

int thread_number() {
  return omp_get_thread_num();
}

void for_blocks(Index count, Index block_size, const std::function<void(Range)>& work) {
  const Index blocks = divide_up(count, block_size);
  // A thread begins with the same share in every call, so what it wrote last is still in its cache. Then it
  // helps the others.
  struct alignas(64) Share {
    std::atomic<Index> taken = 0;
  };
  std::vector<Share> shares(std::min<Index>(blocks, thread_count()));
  const Partition ranges = Partition::even(blocks, std::ssize(shares));
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto finish = [&](Index share) {
    while (!failed) {
      const Index block = ranges[share].begin + shares[share].taken++;
      if (block >= ranges[share].end) return;
      work({block * block_size, std::min(count, (block + 1) * block_size)});
    }
  };
#pragma omp parallel if (blocks > 1)
  try {
    for (Index step = 0; step < ranges.parts(); ++step) finish((thread_number() + step) % ranges.parts());
  } catch (...) {
    if (!failed.exchange(true)) failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
}

ThreadScope::ThreadScope(int threads) : before_(thread_count()) {
  omp_set_num_threads(threads);
}

ThreadScope::~ThreadScope() {
  omp_set_num_threads(before_);
}

}  // namespace flatland
