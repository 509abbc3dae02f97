#include "profile/advice/advice.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "profile/advice/candidates.hpp"
#include "profile/advice/trial.hpp"

namespace vcop::profile {
namespace {

struct Improvement {
  Advice advice;
  std::string subject;
};

/// A gain of less than half a percent is not worth an edit.
bool is_worth_having(std::int64_t gain, std::int64_t cycles) { return gain > 0 && gain * 200 >= cycles; }

/// The most promising first.
Candidates candidates_for(const emu::Sequencer& run) {
  const Statistics& statistics = run.core().stats();
  Candidates candidates;
  for (const auto suggest : {suggest_placements, suggest_orders, suggest_scatters, suggest_longer_loops}) {
    suggest(run.program(), statistics, candidates);
  }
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
  for (const emu::TransferStats& stats : run.dma().stats()) {
    bytes += stats.bytes;
    work += stats.rows;
    statements += stats.descriptors;
  }
  for (const emu::CommandStats& stats : run.core().stats()) {
    work +=
        static_cast<std::int64_t>(stats.iterations) / (stats.engine == emu::Engine::Jit ? jit_speedup : 1);
    statements += std::ssize(stats.command->body) + static_cast<std::int64_t>(stats.runs);
  }
  return work + bytes / bytes_per_iteration + statements * iterations_per_statement;
}

/// A few seconds' worth. It counts work and not time, so that a program always gets the same advice.
std::size_t trials_allowed(const emu::Sequencer& run) {
  constexpr std::int64_t work_allowed = 40'000'000;
  constexpr std::int64_t most_trials = 48;
  return static_cast<std::size_t>(std::min(work_allowed / work_of(run), most_trials));
}

/// Adds to the best change each other one that still gains beside it. None if no other does.
std::optional<Advice> best_combination(const Trial& trial, const std::vector<Improvement>& improvements,
                                       std::size_t& trials) {
  if (improvements.empty()) return std::nullopt;
  Advice best = improvements.front().advice;
  std::set<std::string> subjects{improvements.front().subject};
  for (const Improvement& improvement : improvements) {
    const std::optional<Change> both = combine(best.change, improvement.advice.change);
    if (subjects.contains(improvement.subject) || !both || trials == 0) continue;
    --trials;
    const std::optional<std::int64_t> cycles = trial.cycles_with(*both);
    if (!cycles || !is_worth_having(best.cycles - *cycles, best.cycles)) continue;
    best = {*both, *cycles};
    subjects.insert(improvement.subject);
  }
  return subjects.size() > 1 ? std::optional(best) : std::nullopt;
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
  if (!first.padding) first.padding = second.padding;
  first.actions.insert(first.actions.end(), second.actions.begin(), second.actions.end());
  first.arguments.insert(second.arguments.begin(), second.arguments.end());
  return first;
}

AdviceReport advise(const emu::Sequencer& start, const emu::Sequencer& run, const driver::Request& request) {
  const Trial trial{start, run, request};
  const std::int64_t original = run.totals().cycles;
  const Candidates candidates = candidates_for(run);
  std::size_t trials = trials_allowed(run);
  const std::size_t tried = std::min(trials, candidates.size());
  trials -= tried;

  std::vector<Improvement> improvements;
  for (const Candidate& candidate : std::span(candidates).first(tried)) {
    const std::optional<std::int64_t> cycles = trial.cycles_with(candidate.change);
    if (cycles && is_worth_having(original - *cycles, original)) {
      improvements.push_back({{candidate.change, *cycles}, candidate.subject});
    }
  }
  std::ranges::stable_sort(improvements, {},
                           [](const Improvement& improvement) { return improvement.advice.cycles; });

  AdviceReport report{.tried = static_cast<std::int64_t>(tried),
                      .untried = static_cast<std::int64_t>(candidates.size() - tried)};
  if (const auto combined = best_combination(trial, improvements, trials)) {
    report.advice.push_back(*combined);
  }
  std::set<std::string> subjects;
  for (const Improvement& improvement : improvements) {
    if (subjects.insert(improvement.subject).second) report.advice.push_back(improvement.advice);
  }
  for (Advice& advice : report.advice) {
    std::ranges::sort(advice.change.edits, {},
                      [](const LineEdit& edit) { return std::pair(edit.file, edit.line); });
  }
  return report;
}

std::string edited_text(const base::Source& source, std::int32_t file, const std::vector<LineEdit>& edits) {
  std::map<std::int32_t, std::string_view> replaced;
  for (const LineEdit& edit : edits) {
    if (edit.file == file) replaced.emplace(edit.line, edit.text);
  }
  const base::SourceFile& original = source.files[static_cast<std::size_t>(file)];
  std::string text;
  for (std::int32_t line = 1; line <= original.line_count(); ++line) {
    const auto found = replaced.find(line);
    text += found == replaced.end() ? original.line(line) : found->second;
    text += '\n';
  }
  return text;
}

}  // namespace vcop::profile
