// Runs test cases side by side.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "suite/outcome.hpp"

namespace vcop::suite {

using OnOutcome = std::function<void(std::size_t index, const Outcome& outcome)>;

/// Uses up to `threads` threads, and fewer if the system runs out of threads or of memory. The calling thread
/// gets each outcome in order, as soon as it is known, so what it prints does not depend on the threads.
std::vector<Outcome> run_cases(std::span<const TestCase> cases, std::size_t threads, Goal goal,
                               const OnOutcome& done = {});

}  // namespace vcop::suite
