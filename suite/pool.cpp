#include "suite/pool.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <system_error>
#include <thread>

namespace vcop::suite {

namespace {

/// Returns early, and leaves the rest of the cases, if no thread starts or if one runs out of memory.
void run_on_threads(std::span<const TestCase> cases, std::size_t threads, Goal goal,
                    const std::function<void(Outcome)>& take) {
  std::vector<std::packaged_task<Outcome()>> tasks;
  std::vector<std::future<Outcome>> results;
  results.reserve(cases.size());
  for (const TestCase& test : cases) {
    results.push_back(tasks.emplace_back([&test, goal] { return run_case(test, goal); }).get_future());
  }
  std::atomic<std::size_t> next = 0;
  const auto work = [&, log = io::ReadLog::current()] {
    const io::ReadLog::Scope scope(log);
    for (std::size_t index = next++; index < tasks.size(); index = next++) tasks[index]();
  };
  std::vector<std::jthread> workers;
  try {
    try {
      while (workers.size() < threads) workers.emplace_back(work);
    } catch (const std::system_error&) {
      if (workers.empty()) return;
    }
    for (std::future<Outcome>& result : results) take(result.get());
  } catch (const std::bad_alloc&) {
    next = tasks.size();
  } catch (...) {
    next = tasks.size();
    throw;
  }
}

Outcome run_alone(const TestCase& test, Goal goal) try {
  return run_case(test, goal);
} catch (const std::bad_alloc&) {
  return {.errors = {{.name = "out-of-memory",
                      .place = {test.file, test.line},
                      .message = "there is not enough memory"}}};
}

}  // namespace

std::vector<Outcome> run_cases(std::span<const TestCase> cases, std::size_t threads, Goal goal,
                               const OnOutcome& done) {
  std::vector<Outcome> outcomes;
  outcomes.reserve(cases.size());
  const auto take = [&](Outcome outcome) {
    if (done) done(outcomes.size(), outcome);
    outcomes.push_back(std::move(outcome));
  };
  if (threads > 1 && cases.size() > 1) run_on_threads(cases, std::min(threads, cases.size()), goal, take);
  while (outcomes.size() < cases.size()) take(run_alone(cases[outcomes.size()], goal));
  return outcomes;
}

}  // namespace vcop::suite
