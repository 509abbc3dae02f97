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
  // This block makes the heap grow. It is then cut back to the start of a huge page, and is never touched or
  // freed.
  static char* gap = static_cast<char*>(std::malloc(huge_page));
  if (gap == nullptr) return;
  const std::size_t size = huge_page - reinterpret_cast<std::uintptr_t>(gap) % huge_page;
  madvise(gap + size, reserve, MADV_HUGEPAGE);
  if (void* cut = std::realloc(gap, size)) gap = static_cast<char*>(cut);
#endif
}

}  // namespace vcop::cli
