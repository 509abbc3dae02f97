#include "cli/heap.hpp"

#include <cstdint>
#include <cstdlib>

#include <malloc.h>
#include <sys/mman.h>

namespace vcop::cli {

void prepare_heap() {
#ifdef __GLIBC__
  constexpr int reserve = 32 << 20;
  constexpr std::uintptr_t huge_page = 2 << 20;
  // A sanitizer has its own allocator, which refuses these.
  if (mallopt(M_MMAP_THRESHOLD, reserve) != 1 || mallopt(M_TOP_PAD, reserve) != 1) return;
  // This block makes the heap grow. It is then stretched to the start of a huge page, and is never touched or
  // freed.
  constexpr std::size_t least_gap = 256 << 10;
  static char* gap = static_cast<char*>(std::malloc(least_gap));
  if (gap == nullptr) return;
  // The allocator has written a header just past it, and a page that is touched can no longer be huge.
  constexpr std::size_t touched = least_gap + 64;
  const std::size_t size =
      touched + huge_page - (reinterpret_cast<std::uintptr_t>(gap) + touched) % huge_page;
  madvise(gap + size, reserve - huge_page, MADV_HUGEPAGE);
  if (void* stretched = std::realloc(gap, size)) gap = static_cast<char*>(stretched);
#endif
}

}  // namespace vcop::cli
