// Candidates that pay less overhead: one loop for many short runs, and larger tiles.

#include <algorithm>
#include <optional>
#include <span>

#include <fmt/format.h>

#include "profile/advice/candidates.hpp"
#include "profile/advice/source_line.hpp"

namespace vcop::profile {
namespace {

using Strides = std::array<std::optional<std::int64_t>, isa::agen_count>;

/// Whether overhead is a tenth of the cycles or more.
bool has_high_overhead(std::int64_t overhead, std::int64_t cycles) { return overhead * 10 >= cycles; }

bool have_one_body(const isa::Command& a, const isa::Command& b) {
  return std::ranges::equal(a.body, b.body, {}, &isa::Statement::instruction, &isa::Statement::instruction);
}

bool reads_what_it_stores(const isa::Command& command) {
  const auto accesses = [&](isa::Stage stage, const std::optional<isa::BufferId>& buffer) {
    return std::ranges::any_of(command.body, [&](const isa::Statement& statement) {
      return isa::stage_of(statement.instruction) == stage &&
             (!buffer || !statement.buffer || statement.buffer == buffer);
    });
  };
  return std::ranges::any_of(command.body, [&](const isa::Statement& statement) {
    return isa::is_store(statement.instruction) && accesses(isa::Stage::Load, statement.buffer);
  });
}

/// How far each generator's bases move from one block to the next, if they all move together.
std::optional<Strides> strides_between(const isa::Command& command, const isa::Parameters& first,
                                       const isa::Parameters& second) {
  Strides strides;
  for (const isa::Statement& statement : command.body) {
    const std::optional<isa::MemoryOperand> operand = isa::memory_operand(statement.instruction);
    if (!operand) continue;
    if (!operand->agen) return std::nullopt;
    const std::int64_t moved = std::int64_t{second.pair(operand->base)} - first.pair(operand->base);
    std::optional<std::int64_t>& stride = strides[operand->agen->number];
    if (stride.value_or(moved) != moved) return std::nullopt;
    stride = moved;
  }
  return strides;
}

/// Makes the command do in `trips` turns of I1 what it did in as many runs.
std::vector<LineEdit> with_outer_loop(const base::Source& source, const isa::Command& command,
                                      std::int64_t trips, const Strides& strides) {
  isa::VRegSet overwritten = 0;
  for (const isa::Statement& statement : command.body) {
    if (isa::stage_of(statement.instruction) == isa::Stage::Operate) {
      overwritten |= isa::registers_written(statement.instruction);
    }
  }
  const auto add_loop = [](SourceLine& line, std::int64_t value) {
    line.set_field(0, fmt::format("{}, I1: {}", line.field(0), value));
  };

  SourceLine head(source, command.span);
  add_loop(head, trips);
  std::vector<LineEdit> edits{head.edit()};
  for (const isa::Statement& statement : command.body) {
    SourceLine line(source, statement.span);
    const std::string before = line.code();
    line.replace_word("I0", "0");
    const auto* agen = std::get_if<isa::Agen>(&statement.instruction);
    if (agen != nullptr && strides[agen->target.number].value_or(0) != 0) {
      add_loop(line, *strides[agen->target.number]);
    }
    const auto* init = std::get_if<isa::Init>(&statement.instruction);
    if (init != nullptr && (overwritten & isa::set_of(init->target)) != 0) {
      line.replace_part("_ONCE", "_I234_ZERO");
    }
    if (line.code() != before) edits.push_back(line.edit());
  }
  return edits;
}

/// Removes what made a command run again: a VCTRL, a `.rept` or copies of its lines.
std::vector<LineEdit> without_repetition(const base::Source& source,
                                         std::span<const emu::CommandStats> group) {
  const isa::Command& first = *group.front().command;
  if (group.size() == 1) {
    const std::optional<SourceLine> control = line_above(source, first.span, {"VCTRL"});
    return control ? std::vector<LineEdit>{{first.span.file, control->number(), ""}}
                   : std::vector<LineEdit>{};
  }
  const base::Span second = group[1].command->span;
  if (second.line == first.span.line) {
    std::optional<SourceLine> rept = line_above(source, first.span, {".rept"});
    return rept && rept->set_field(0, ".rept 1") ? std::vector{rept->edit()} : std::vector<LineEdit>{};
  }
  std::vector<LineEdit> edits;
  const isa::Command& last = *group.back().command;
  for (std::int32_t line = second.line; line <= last.body.back().span.line; ++line) {
    if (!SourceLine(source, second.file, line).code().empty()) edits.push_back({second.file, line, ""});
  }
  return edits;
}

/// `group` is one command that repeats, or several with one body.
void suggest_folding(const base::Source& source, std::span<const emu::CommandStats> group,
                     Candidates& candidates) {
  const isa::Command& command = *group.front().command;
  const std::int64_t runs = group.size() > 1 ? std::ssize(group) : command.runs;
  std::int64_t overhead = 0;
  std::int64_t cycles = 0;
  for (const emu::CommandStats& stats : group) {
    overhead += stats.overhead.cycles();
    cycles += stats.cycles();
  }
  if (runs == 1 || command.origin || command.body.empty() || !has_high_overhead(overhead, cycles)) return;

  const isa::Parameters first = command.initial_parameters();
  const std::optional<Strides> strides = strides_between(
      command, first,
      group.size() > 1 ? group[1].command->initial_parameters() : command.initial_parameters(1));
  std::vector<LineEdit> edits = without_repetition(source, group);
  if (first.trips(0) != 1 || !strides || edits.empty()) return;
  for (LineEdit& edit : with_outer_loop(source, command, runs, *strides)) edits.push_back(std::move(edit));
  const std::string title = fmt::format(
      "fold the {} short runs of {} into one loop, to pay the overhead once", runs, command_name(command));
  candidates.push_back({{{title}, std::move(edits)},
                        "fold " + command_name(command),
                        overhead,
                        reads_what_it_stores(command) ? ExtraCheck::NoStaleRead : ExtraCheck::None});
}

/// Doubles each constant that sets both a block's count of tiles and the shape of a buffer that it moves.
void suggest_larger_tiles(const isa::Program& program, const isa::TileBlock& block,
                          const Statistics& statistics, Candidates& candidates) {
  std::int64_t overhead = 0;
  std::int64_t cycles = 0;
  for (const isa::Command& command : block.commands) {
    const auto stats = std::ranges::find(statistics, &command, &emu::CommandStats::command);
    overhead += stats->overhead.cycles();
    cycles += stats->cycles();
  }
  if (block.tile_count() < 2 || !has_high_overhead(overhead, cycles)) return;

  const SourceLine tiles(program.source, block.span);
  for (const isa::Constant& constant : program.constants) {
    const auto is_shaped_by_it = [&](const isa::Transfer& transfer) {
      return SourceLine(program.source, program[transfer.buffer].span).mentions(constant.name);
    };
    if (!tiles.mentions(constant.name) || constant.value > isa::info(isa::Region::Wbuf).size ||
        constant.value < 1) {
      continue;
    }
    if (std::ranges::none_of(block.fetches, is_shaped_by_it) &&
        std::ranges::none_of(block.drains, is_shaped_by_it)) {
      continue;
    }
    for (const std::int64_t value : {2 * constant.value, 4 * constant.value}) {
      Change change{{fmt::format("raise {} from {} to {}, for fewer tiles and less overhead", constant.name,
                                 constant.value, value)}};
      change.resizes = true;
      if (set_constant(program, constant.name, value, change)) {
        candidates.push_back({change, "tile " + constant.name, overhead});
      }
    }
  }
}

}  // namespace

void suggest_longer_loops(const isa::Program& program, const Statistics& statistics, Candidates& candidates) {
  for (auto first = statistics.begin(); first != statistics.end();) {
    const auto last = std::find_if(first + 1, statistics.end(), [&](const emu::CommandStats& next) {
      return first->command->runs > 1 || next.command->runs > 1 ||
             !have_one_body(*first->command, *next.command);
    });
    suggest_folding(program.source, {first, last}, candidates);
    first = last;
  }
  for (const isa::Step& step : program.steps) {
    if (const auto* block = std::get_if<isa::TileBlock>(&step)) {
      suggest_larger_tiles(program, *block, statistics, candidates);
    }
  }
}

}  // namespace vcop::profile
