#include "profile/advice/advice.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "profile/advice/candidates.hpp"
#include "profile/advice/trial.hpp"

namespace vcop::profile {
namespace {

struct Winner {
  Advice advice;
  std::string topic;
};

/// A gain of less than half a percent is not worth an edit.
bool is_worth_having(std::int64_t gain, std::int64_t cycles) { return gain > 0 && gain * 200 >= cycles; }

/// The most promising first.
Ideas ideas_for(const emu::Sequencer& run) {
  const Statistics& statistics = run.core().stats();
  Ideas ideas;
  for (const auto suggest : {suggest_placements, suggest_orders, suggest_scatters, suggest_longer_loops}) {
    suggest(run.program(), statistics, ideas);
  }
  const std::int64_t cycles = run.totals().cycles;
  std::erase_if(ideas, [&](const Idea& idea) { return !is_worth_having(idea.stake, cycles); });
  std::ranges::stable_sort(ideas, std::greater(), &Idea::stake);
  return ideas;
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
std::optional<Advice> best_combination(const Trial& trial, const std::vector<Winner>& winners,
                                       std::size_t& trials) {
  if (winners.empty()) return std::nullopt;
  Advice best = winners.front().advice;
  std::set<std::string> topics{winners.front().topic};
  for (const Winner& winner : winners) {
    const std::optional<Change> both = combine(best.change, winner.advice.change);
    if (topics.contains(winner.topic) || !both || trials == 0) continue;
    --trials;
    const std::optional<std::int64_t> cycles = trial.cycles_with(*both);
    if (!cycles || !is_worth_having(best.cycles - *cycles, best.cycles)) continue;
    best = {*both, *cycles};
    topics.insert(winner.topic);
  }
  return topics.size() > 1 ? std::optional(best) : std::nullopt;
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
  first.title += ", and " + second.title;
  first.arguments.insert(second.arguments.begin(), second.arguments.end());
  return first;
}

Consultation advise(const emu::Sequencer& start, const emu::Sequencer& run, const driver::Request& request) {
  const Trial trial{start, run, request};
  const std::int64_t original = run.totals().cycles;
  const Ideas ideas = ideas_for(run);
  std::size_t trials = trials_allowed(run);
  const std::size_t tried = std::min(trials, ideas.size());
  trials -= tried;

  std::vector<Winner> winners;
  for (const Idea& idea : std::span(ideas).first(tried)) {
    const std::optional<std::int64_t> cycles = trial.cycles_with(idea.change);
    if (cycles && is_worth_having(original - *cycles, original)) {
      winners.push_back({{idea.change, *cycles}, idea.topic});
    }
  }
  std::ranges::stable_sort(winners, {}, [](const Winner& winner) { return winner.advice.cycles; });

  Consultation consultation{.tried = tried, .untried = ideas.size() - tried};
  if (const auto combined = best_combination(trial, winners, trials)) {
    consultation.advice.push_back(*combined);
  }
  std::set<std::string> topics;
  for (const Winner& winner : winners) {
    if (topics.insert(winner.topic).second) consultation.advice.push_back(winner.advice);
  }
  for (Advice& advice : consultation.advice) {
    std::ranges::sort(advice.change.edits, {},
                      [](const LineEdit& edit) { return std::pair(edit.file, edit.line); });
  }
  return consultation;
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

std::string command_name(const isa::Command& command) {
  return command.label.empty() ? fmt::format("line {}", command.span.line) : command.label;
}

}  // namespace vcop::profile
