#include "suite/outcome.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "base/error.hpp"
#include "driver/inputs.hpp"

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
      spec_.is_streamed() || spec_.expects_pictures() ? execute_stream() : execute();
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
    sample_rate_ = driver::sample_rate_of(inputs);
    driver::Run run(loaded.program, std::move(inputs), spec_.settings);
    outcome_.loaded = true;
    run.ask_for(spec_.compared());
    run.execute();
    classify(run.diagnostics());
    if (run.faulted() && !outcome_.passed()) return;

    const bool update = may_update(run);
    for (const auto& [name, source] : spec_.expectations) compare(run, name, source, update);
    judge_cycles(run.sequencer().totals().cycles);
  }

  void execute_stream() {
    StreamedRun stream(spec_);
    const driver::Loaded loaded = stream.load();
    classify(loaded.diagnostics);
    if (!loaded.program) return;
    driver::Run run = stream.start(spec_.compared());
    outcome_.loaded = true;
    sample_rate_ = stream.sample_rate();
    if (goal_ == Goal::Update) collect_golden_streams();
    stream.open_expectations();
    stream.execute(run);
    classify(stream.diagnostics());
    const bool update = may_update(run);
    if (!update) outcome_.new_goldens.clear();
    if (run.faulted() && !outcome_.passed()) return;

    for (const auto& [name, source] : spec_.expectations) {
      const WrongItem* wrong = stream.wrong_item(name);
      if (!stream.is_per_item(name, source.path)) {
        outcome_.new_goldens.erase(name);
        compare(run, name, source, update);
      } else if (wrong == nullptr) {
        outcome_.new_goldens.erase(name);
      } else {
        outcome_.wrong_buffers.emplace_back(name, *wrong).left_by_update = update && source.literal;
      }
    }
    judge_cycles(stream.totals().profile.totals.cycles);
  }

  /// A golden stream that is missing or too short ends the run that compares it, so this takes a run of its
  /// own.
  void collect_golden_streams() {
    StreamedRun stream(spec_);
    stream.load();
    driver::Run run = stream.start(spec_.compared());
    std::map<std::string, NewGolden> goldens;
    for (const auto& [name, source] : spec_.expectations) {
      if (source.literal || io::StreamName(source.path).plane) continue;
      NewGolden& golden = goldens[name] = {.sample_rate = sample_rate_};
      if (stream.is_per_item(name, source.path)) golden.stream = stream.target_for(name, source.path);
    }
    const auto keep = [&goldens](std::int64_t /*item*/, const driver::Run& done) {
      for (auto& [name, golden] : goldens) {
        if (!golden.stream) golden.items.clear();
        golden.items.push_back(done.read(name));
      }
    };
    stream.execute(run, {.after = keep});
    const auto fails = [this](const base::Diagnostic& warning) { return spec_.warnings.fails(warning); };
    if (outcome_.passed() && !run.faulted() && std::ranges::none_of(stream.diagnostics(), fails)) {
      outcome_.new_goldens = std::move(goldens);
    }
  }

  /// Only a run that is otherwise right may become the golden one.
  bool may_update(const driver::Run& run) const {
    return goal_ == Goal::Update && outcome_.passed() && missing().empty() && !run.faulted();
  }

  void judge_cycles(std::int64_t cycles) {
    if (test_.cycles && (cycles < test_.cycles->least || cycles > test_.cycles->most)) {
      complain(fmt::format("it took {} cycles, but {} to {} are allowed", cycles, test_.cycles->least,
                           test_.cycles->most));
    }
  }

  void compare(const driver::Run& run, const std::string& name, const DataSource& expected, bool update) {
    const bool is_golden = update && !expected.literal;
    try {
      driver::Inputs data;
      data.emplace(name, expected.read());
      classify(spec_.warnings_of(data));
      const driver::Verdict verdict = run.compare(name, std::move(data[name]), spec_.criterion(name));
      if (verdict.matches()) return;
      outcome_.wrong_buffers.emplace_back(name, verdict).left_by_update = update && !is_golden;
      if (is_golden) outcome_.new_goldens[name] = {{verdict.actual}, sample_rate_};
    } catch (const base::Error& error) {
      if (is_golden) outcome_.new_goldens[name] = {{run.read(name)}, sample_rate_};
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
  int sample_rate_ = 0;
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
