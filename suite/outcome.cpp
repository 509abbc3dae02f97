#include "suite/outcome.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "base/error.hpp"

namespace vcop::suite {
namespace {

class CaseRun {
 public:
  CaseRun(const TestCase& test, bool update) : test_(test), spec_(test.spec), update_(update) {}

  Outcome run() && {
    if (spec_.expectations.empty() && !test_.cycles && test_.diagnostics.empty()) {
      complain("the case expects nothing: give it `expect`, `cycles` or `diagnostic`");
    }
    try {
      execute();
    } catch (const base::Error& error) {
      if (error.name == "no-jit") throw;  // a mistake in the command, and not in the case
      classify(error.diagnostic());
    } catch (const std::bad_alloc&) {
      complain("there is not enough memory");
    }
    for (const std::string& name : missing()) {
      complain(fmt::format("the case must raise [{}], but did not", name));
    }
    return std::move(outcome_);
  }

 private:
  void execute() {
    driver::Inputs inputs = spec_.read_inputs();
    const driver::Loaded loaded = driver::load(spec_.request, inputs);
    classify_from_source(loaded.diagnostics);
    if (!loaded.program) return;
    driver::Run run(loaded.program, std::move(inputs), spec_.settings);
    outcome_.loaded = true;
    run.execute();
    classify_from_source(run.diagnostics());
    if (run.faulted() && !outcome_.passed()) return;

    // Only a run that is otherwise right may become the golden one.
    const bool update = update_ && outcome_.passed() && missing().empty() && !run.faulted();
    for (const auto& [name, source] : spec_.expectations) {
      if (update && !source.literal && !spec_.reads(source.path)) {
        update_golden(run, name, source);
      } else if (const driver::Verdict verdict = run.compare(name, source.read(), spec_.tolerance);
                 !verdict.matches()) {
        outcome_.wrong_buffers.emplace_back(name, verdict).left_by_update = update;
      }
    }
    const std::int64_t cycles = run.sequencer().totals().cycles;
    if (test_.cycles && (cycles < test_.cycles->least || cycles > test_.cycles->most)) {
      complain(fmt::format("it took {} cycles, but {} to {} are allowed", cycles, test_.cycles->least,
                           test_.cycles->most));
    }
  }

  bool golden_matches(const driver::Run& run, const std::string& name, const DataSource& golden) const {
    try {
      return run.compare(name, golden.read(), spec_.tolerance).matches();
    } catch (const base::Error&) {
      return false;
    }
  }

  void update_golden(const driver::Run& run, const std::string& name, const DataSource& golden) {
    if (golden_matches(run, name, golden)) return;
    io::write_data(golden.path, run.read(name));
    outcome_.updated_files.push_back(golden.path);
  }

  /// Lines of a case's own source are counted from the top of the test file.
  void classify_from_source(base::Diagnostics diagnostics) {
    const auto shift = [this](base::Place& place) {
      if (place.file == test_.file && place.line > 0) place.line += test_.lines_before_source;
    };
    for (base::Diagnostic& diagnostic : diagnostics) {
      shift(diagnostic.place);
      for (base::Note& note : diagnostic.notes) shift(note.place);
      classify(std::move(diagnostic));
    }
  }

  void classify(base::Diagnostic diagnostic) {
    if (std::ranges::count(test_.diagnostics, diagnostic.name) > 0) return raised_.push_back(diagnostic.name);
    const bool fails = diagnostic.severity != base::Severity::Warning || spec_.warnings.fails(diagnostic);
    (fails ? outcome_.errors : outcome_.warnings).push_back(std::move(diagnostic));
  }

  std::vector<std::string> missing() const {
    std::vector<std::string> names = test_.diagnostics;
    std::erase_if(names, [this](const std::string& name) { return std::ranges::count(raised_, name) > 0; });
    return names;
  }

  void complain(std::string message) { outcome_.complaints.push_back(std::move(message)); }

  const TestCase& test_;
  const RunSpec& spec_;
  bool update_;
  std::vector<std::string> raised_;
  Outcome outcome_;
};

}  // namespace

Outcome run_case(const TestCase& test, bool update) {
  const auto start = std::chrono::steady_clock::now();
  Outcome outcome = CaseRun(test, update).run();
  outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return outcome;
}

}  // namespace vcop::suite
