#include "suite/outcome.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "base/error.hpp"

namespace vcop::suite {
namespace {

class CaseRun {
 public:
  CaseRun(const TestCase& test, Goal goal) : test_(test), spec_(test.spec), goal_(goal) {}

  Outcome run() && {
    if (spec_.expectations.empty() && !test_.cycles && test_.diagnostics.empty()) {
      complain("the case expects nothing: give it `expect`, `cycles` or `diagnostic`");
    }
    try {
      execute();
    } catch (const base::Error& error) {
      if (error.name == "no-jit") throw;  // a mistake in the command, and not in the case
      classify({error.diagnostic()});
    }
    for (const std::string& name : missing()) {
      complain(fmt::format("the case must raise [{}], but did not", name));
    }
    return std::move(outcome_);
  }

 private:
  void execute() {
    driver::Inputs inputs = spec_.read_inputs();
    const driver::Loaded loaded = spec_.load(inputs);
    classify(loaded.diagnostics);
    if (!loaded.program) return;
    driver::Run run(loaded.program, std::move(inputs), spec_.settings);
    outcome_.loaded = true;
    run.ask_for(spec_.compared());
    run.execute();
    classify(run.diagnostics());
    if (run.faulted() && !outcome_.passed()) return;

    // Only a run that is otherwise right may become the golden one.
    const bool update = goal_ == Goal::Update && outcome_.passed() && missing().empty() && !run.faulted();
    for (const auto& [name, source] : spec_.expectations) compare(run, name, source, update);
    const std::int64_t cycles = run.sequencer().totals().cycles;
    if (test_.cycles && (cycles < test_.cycles->least || cycles > test_.cycles->most)) {
      complain(fmt::format("it took {} cycles, but {} to {} are allowed", cycles, test_.cycles->least,
                           test_.cycles->most));
    }
  }

  void compare(const driver::Run& run, const std::string& name, const DataSource& expected, bool update) {
    const bool is_golden = update && !expected.literal;
    try {
      const driver::Verdict verdict = run.compare(name, expected.read(), spec_.criterion(name));
      if (verdict.matches()) return;
      outcome_.wrong_buffers.emplace_back(name, verdict).left_by_update = update && !is_golden;
      if (is_golden) outcome_.new_goldens.emplace(name, verdict.actual);
    } catch (const base::Error& error) {
      if (is_golden) outcome_.new_goldens.emplace(name, run.read(name));
      classify({error.diagnostic()});
    }
  }

  void classify(const base::Diagnostics& diagnostics) {
    for (base::Diagnostic& diagnostic : spec_.renumbered(diagnostics)) {
      if (std::ranges::count(test_.diagnostics, diagnostic.name) > 0) {
        raised_.push_back(diagnostic.name);
      } else {
        const bool fails = diagnostic.severity != base::Severity::Warning || spec_.warnings.fails(diagnostic);
        (fails ? outcome_.errors : outcome_.warnings).push_back(std::move(diagnostic));
      }
    }
  }

  std::vector<std::string> missing() const {
    std::vector<std::string> names = test_.diagnostics;
    std::erase_if(names, [this](const std::string& name) { return std::ranges::count(raised_, name) > 0; });
    return names;
  }

  void complain(std::string message) { outcome_.complaints.push_back(std::move(message)); }

  const TestCase& test_;
  const RunSpec& spec_;
  Goal goal_;
  std::vector<std::string> raised_;
  Outcome outcome_;
};

}  // namespace

Outcome run_case(const TestCase& test, Goal goal) {
  const auto start = std::chrono::steady_clock::now();
  Outcome outcome = CaseRun(test, goal).run();
  outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return outcome;
}

}  // namespace vcop::suite
