#include "flatland/buffer.hpp"

#include <sys/mman.h>

#include "core/partition.hpp"

namespace flatland::detail {
namespace {

constexpr std::size_t kWidestVector = 64;
constexpr std::size_t kHugePage = std::size_t{2} << 20;

/// Linux starts a mapping on a huge page only if it is a whole number of them.
std::size_t mapped_size(std::size_t bytes) {
  return round_up(static_cast<Index>(bytes), kHugePage);
}

}  // namespace

void* allocate(std::size_t bytes) {
  bytes += kWidestVector;
  if (bytes < kHugePage) return ::operator new(bytes, std::align_val_t{kWidestVector});
  void* memory =
      mmap(nullptr, mapped_size(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  // Not for the whole mapping, or its spare end would take memory.
  madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void release(void* memory, std::size_t bytes) noexcept {
  bytes += kWidestVector;
  if (bytes < kHugePage) {
    ::operator delete(memory, std::align_val_t{kWidestVector});
  } else {
    munmap(memory, mapped_size(bytes));
  }
}

}  // namespace flatland::detail
