// The search for advice. Each kind of change suggests candidates from the profile, and each candidate gets a
// trial. Those that gain nothing alone are then tried in pairs, since one limit can hide another. Last, the
// best change takes on every other one that still gains beside it.

#include "profile/advice/advice.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "profile/advice/candidates.hpp"
#include "profile/advice/rebuild.hpp"
#include "profile/advice/trial.hpp"

namespace vcop::profile {
namespace {

/// A gain of less than half a percent is not worth an edit.
bool is_worth_having(std::int64_t gain, std::int64_t cycles) { return gain > 0 && gain * 200 >= cycles; }

/// Returns the candidates with the most promising first.
Candidates candidates_for(const Trial& trial) {
  const emu::Sequencer& run = trial.original;
  const Statistics statistics = run.command_stats();
  Candidates candidates;
  for (const auto suggest : {suggest_placements, suggest_orders, suggest_scatters, suggest_longer_loops}) {
    suggest(run.program(), statistics, candidates);
  }
  if (!trial.request.kernel.schedule) suggest_scheduling(statistics, candidates);
  suggest_frame_layouts(run, candidates);
  const std::int64_t cycles = run.totals().cycles;
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return !is_worth_having(candidate.potential_gain, cycles);
  });
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::potential_gain);
  return candidates;
}

/// What it takes to assemble and run the program again, roughly, in iterations of the reference engine.
std::int64_t work_of(const emu::Sequencer& run) {
  constexpr std::int64_t jit_speedup = 10;
  constexpr std::int64_t bytes_per_iteration = 64;
  constexpr std::int64_t iterations_per_statement = 100;
  std::int64_t statements = 1;
  std::int64_t bytes = 0;
  std::int64_t work = 0;
  for (const base::SourceFile& file : run.program().source.files) statements += file.line_count();
  for (const isa::Buffer& buffer : run.program().buffers) {
    bytes += buffer.bytes();
    work += std::ssize(buffer.contents);
  }
  for (const emu::TransferStats& stats : run.transfer_stats()) {
    bytes += stats.bytes;
    work += stats.rows;
    statements += stats.descriptors;
  }
  for (const emu::CommandStats& stats : run.command_stats()) {
    work +=
        static_cast<std::int64_t>(stats.iterations) / (stats.engine == emu::Engine::Jit ? jit_speedup : 1);
    statements += std::ssize(stats.command->body) + static_cast<std::int64_t>(stats.runs);
  }
  return work + bytes / bytes_per_iteration + statements * iterations_per_statement;
}

/// The trials that take a few seconds. It counts work and not time, so that a program always gets the same
/// advice.
std::int64_t trials_allowed(const emu::Sequencer& run) {
  constexpr std::int64_t work_allowed = 40'000'000;
  constexpr std::int64_t most_trials = 48;
  return std::min(work_allowed / work_of(run), most_trials);
}

/// One or more candidates, and what they do together.
struct Measurement {
  Change change;
  std::set<std::string> subjects;
  std::set<ExtraCheck> checks;
  std::optional<emu::Totals> totals{};  ///< none if the trial failed

  bool gains_on(const emu::Totals& before) const {
    return totals && is_worth_having(before.cycles - totals->cycles, before.cycles);
  }
};

class AdviceSearch {
 public:
  explicit AdviceSearch(const Trial& trial)
      : trial_(trial), original_(trial.original.totals()), trials_left_(trials_allowed(trial.original)) {}

  AdviceReport run() {
    const Candidates candidates = candidates_for(trial_);
    AdviceReport report{.program = trial_.original.system().program,
                        .tried = std::min<std::int64_t>(trials_left_, std::ssize(candidates))};
    report.untried = std::ssize(candidates) - report.tried;
    for (const Candidate& candidate : std::span(candidates).first(report.tried)) {
      Measurement single = measured({candidate.change, {candidate.subject}, {candidate.check}});
      (single.gains_on(original_) ? gains_ : others_).push_back(std::move(single));
    }
    try_pairs();
    std::ranges::stable_sort(gains_, {}, [](const Measurement& gain) { return gain.totals->cycles; });
    if (const auto combined = best_combination()) {
      report.advice.push_back({combined->change, *combined->totals});
    }

    std::set<std::set<std::string>> given;
    for (const Measurement& gain : gains_) {
      if (given.insert(gain.subjects).second) report.advice.push_back({gain.change, *gain.totals});
    }
    return report;
  }

 private:
  Measurement measured(Measurement measurement) {
    --trials_left_;
    std::ranges::sort(measurement.change.edits, {},
                      [](const LineEdit& edit) { return std::pair(edit.file, edit.line); });
    measurement.totals = trial_.totals_with(measurement.change, measurement.checks);
    return measurement;
  }

  /// Returns nothing if the two exclude each other, or if no trial is left.
  std::optional<Measurement> measured_together(Measurement first, const Measurement& second) {
    for (const std::string& subject : second.subjects) {
      if (!first.subjects.insert(subject).second) return std::nullopt;
    }
    const std::optional<Change> both = combine(first.change, second.change);
    if (!both || trials_left_ == 0) return std::nullopt;
    first.change = *both;
    first.checks.insert(second.checks.begin(), second.checks.end());
    return measured(std::move(first));
  }

  /// Tries pairs of candidates whose subjects have gained nothing. A move that found no room alone may find
  /// it when another buffer moves out.
  void try_pairs() {
    constexpr std::int64_t most_pairs = 12;
    const std::int64_t reserved = std::max<std::int64_t>(std::ssize(gains_), trials_left_ - most_pairs);
    std::ranges::stable_partition(others_, [](const Measurement& other) { return other.totals.has_value(); });
    for (std::size_t second = 1; second < others_.size(); ++second) {
      for (std::size_t first = 0; first < second && trials_left_ > reserved; ++first) {
        if (has_gained(others_[first]) || has_gained(others_[second])) continue;
        const std::optional<Measurement> pair = measured_together(others_[first], others_[second]);
        if (pair && pair->gains_on(original_)) gains_.push_back(*pair);
      }
    }
  }

  bool has_gained(const Measurement& single) const {
    return std::ranges::any_of(
        gains_, [&](const Measurement& gain) { return gain.subjects.contains(*single.subjects.begin()); });
  }

  /// Adds to the best change each other one that gains beside it. Returns nothing if no other does.
  std::optional<Measurement> best_combination() {
    if (gains_.empty()) return std::nullopt;
    Measurement best = gains_.front();
    for (const std::vector<Measurement>* additions : {&gains_, &others_}) {
      for (const Measurement& addition : *additions) {
        const std::optional<Measurement> both =
            addition.totals ? measured_together(best, addition) : std::nullopt;
        if (both && both->gains_on(*best.totals)) best = *both;
      }
    }
    return best.subjects == gains_.front().subjects ? std::nullopt : std::optional(best);
  }

  const Trial& trial_;
  emu::Totals original_;
  std::int64_t trials_left_;
  std::vector<Measurement> gains_;
  std::vector<Measurement> others_;  ///< single candidates that failed, or gained too little
};

/// Looks for the request under which the source in a bytecode file takes the cycles that the file does.
bool recover_request(Trial& trial) {
  trial.request = recovered_request(trial.original.program(), trial.request);
  for (const bool schedule : {true, false}) {
    trial.request.kernel.schedule = schedule;
    const std::optional<emu::Totals> totals = trial.totals_with({}, {});
    if (totals && totals->vcop == trial.original.totals().vcop) return true;
  }
  return false;
}

}  // namespace

std::optional<Change> combine(Change first, const Change& second) {
  for (const LineEdit& edit : second.edits) {
    const auto clashes = [&](const LineEdit& other) {
      return other.file == edit.file && other.line == edit.line;
    };
    if (std::ranges::any_of(first.edits, clashes)) return std::nullopt;
    first.edits.push_back(edit);
  }
  for (const auto& [name, value] : second.arguments) {
    if (first.arguments.emplace(name, value).first->second != value) return std::nullopt;
  }
  first.actions.insert(first.actions.end(), second.actions.begin(), second.actions.end());
  first.paddings.insert(first.paddings.end(), second.paddings.begin(), second.paddings.end());
  first.places.insert(second.places.begin(), second.places.end());
  first.schedules = first.schedules || second.schedules;
  first.resizes = first.resizes || second.resizes;
  return first;
}

std::string describe_padding(const isa::Buffer& buffer, std::int64_t columns, std::int64_t new_columns) {
  const std::int64_t size = base::size_of(buffer.type);
  return fmt::format("{} the rows of {} from a pitch of {} bytes to {}",
                     new_columns > columns ? "pad" : "trim", buffer.name, columns * size, new_columns * size);
}

AdviceReport advise(const emu::Sequencer& start, const emu::Sequencer& run, const driver::Request& request) {
  Trial trial{start, run, request};
  trial.request.cores = run.program().cores;
  const std::vector<base::SourceFile>& files = run.program().source.files;
  const bool is_bytecode = files.empty() || files.front().name() != request.path;
  if (is_bytecode && trials_allowed(run) > 0 && !recover_request(trial)) return {.can_rebuild = false};
  return AdviceSearch(trial).run();
}

}  // namespace vcop::profile
