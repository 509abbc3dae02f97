// Runs pieces of work side by side, and reports them in order.
#pragma once

#include <cstddef>
#include <functional>

namespace vcop::suite {

/// Calls work(0) to work(count - 1) on up to `threads` threads. The calling thread gets each done(index) in
/// order, as soon as that work is finished, so what it prints does not depend on the threads.
void run_in_order(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& work,
                  const std::function<void(std::size_t)>& done);

/// The cores that this process may use.
std::size_t usable_cores();

}  // namespace vcop::suite
