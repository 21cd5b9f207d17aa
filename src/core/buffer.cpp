#include "flatland/buffer.hpp"

#include <sys/mman.h>

namespace flatland::detail {
namespace {

constexpr std::size_t kWidestVector = 64;
constexpr std::size_t kHugePage = std::size_t{2} << 20;

}  // namespace

void* allocate(std::size_t bytes) {
  bytes += kWidestVector;
  if (bytes < kHugePage) return ::operator new(bytes, std::align_val_t{kWidestVector});
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void release(void* memory, std::size_t bytes) noexcept {
  bytes += kWidestVector;
  if (bytes < kHugePage) {
    ::operator delete(memory, std::align_val_t{kWidestVector});
  } else {
    munmap(memory, bytes);
  }
}

}  // namespace flatland::detail
