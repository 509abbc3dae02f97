#include "suite/pool.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include <sched.h>

namespace vcop::suite {

void run_in_order(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& work,
                  const std::function<void(std::size_t)>& done) {
  std::vector<std::packaged_task<void(std::size_t)>> tasks;
  std::vector<std::future<void>> results;
  results.reserve(count);
  for (std::size_t index = 0; index < count; ++index) {
    results.push_back(tasks.emplace_back(std::cref(work)).get_future());
  }

  std::atomic<std::size_t> next = 0;
  std::vector<std::jthread> workers(std::min(threads, count));
  for (std::jthread& worker : workers) {
    worker = std::jthread([&] {
      for (std::size_t index = next++; index < count; index = next++) tasks[index](index);
    });
  }
  try {
    for (std::size_t index = 0; index < count; ++index) {
      results[index].get();
      done(index);
    }
  } catch (...) {
    next = count;
    throw;
  }
}

std::size_t usable_cores() {
  cpu_set_t cores;
  if (::sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(std::thread::hardware_concurrency(), 1U);
}

}  // namespace vcop::suite
