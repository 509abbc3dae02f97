#include "base/threads.hpp"

#include <algorithm>
#include <thread>

#include <sched.h>

namespace vcop::base {

std::size_t usable_threads() {
  cpu_set_t processors;
  if (::sched_getaffinity(0, sizeof processors, &processors) == 0) return CPU_COUNT(&processors);
  return std::max(std::thread::hardware_concurrency(), 1U);
}

}  // namespace vcop::base
