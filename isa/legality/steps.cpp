// The rules for a program's steps, and for its tables of parameters and tiles.

#include <algorithm>
#include <set>

#include "base/words.hpp"
#include "isa/legality.hpp"
#include "isa/legality/rules.hpp"

namespace vcop::isa {
namespace {

class StepCheck {
 public:
  StepCheck(const Program& program, base::Diagnostics& found)
      : program_(program),
        findings_{program.source, found},
        has_tiles_(std::ranges::any_of(
            program.steps, [](const Step& step) { return std::holds_alternative<TileBlock>(step); })) {}

  void operator()(const Command& command) const { check(command, nullptr); }
  void operator()(const Transfer& transfer) const {
    check_transfer(program_, transfer, nullptr, findings_.found);
  }
  void operator()(const Dma& dma) const { check_dma(program_, dma, findings_.found); }
  void operator()(const Assertion& assertion) const { check(assertion, nullptr); }
  void operator()(const Wait& /*wait*/) const {}
  void operator()(const Switch& /*change*/) const {}
  void operator()(const SetView& /*change*/) const {}
  void operator()(const SelectCores& /*select*/) const {}

  void operator()(const TileBlock& block) {
    const FormulaRules for_counts{program_, nullptr, block.split ? on_frame : on_frame | on_core};
    const auto is_sound = [&](const TileCounter& counter) {
      return base::is_identifier(counter.name) && counter.count >= 0 &&
             (!counter.late_count || (counter.count == 1 && for_counts.accept(*counter.late_count)));
    };
    if (block.counters.empty() || block.counters.size() > max_tile_counters ||
        !std::ranges::all_of(block.counters, is_sound)) {
      findings_.malformed(block.span,
                          "a tile block needs one to three counters, each with a name and a count");
      return;
    }
    tiles_ += static_cast<std::int64_t>(block.tile_count());
    if (tiles_ > max_tiles) {
      findings_.error("too-large", block.span, "the program has more than the limit of a million tiles");
      return;
    }
    for (const Assertion& assertion : block.assertions) check(assertion, &block);
    for (const Transfer& fetch : block.fetches) check(fetch, block, Transfer::Direction::Fetch);
    for (const Command& command : block.commands) check(command, &block);
    for (const Transfer& drain : block.drains) check(drain, block, Transfer::Direction::Drain);
  }

 private:
  void check(const Assertion& assertion, const TileBlock* block) const {
    if (!FormulaRules{program_, block, on_tile | on_frame | on_core}.accept(assertion)) {
      findings_.malformed(assertion.span, "an assertion reads what it cannot");
    }
  }

  void check(const Transfer& transfer, const TileBlock& block, Transfer::Direction stage) const {
    if (transfer.direction != stage) {
      findings_.malformed(transfer.span, "a transfer is in the wrong stage of its tile");
    }
    check_transfer(program_, transfer, &block, findings_.found);
  }

  void check(const Command& command, const TileBlock* block) const {
    if (findings_.has_seen_enough()) return;
    if (command.continues_call && !follows_command(command, block)) {
      findings_.error("misplaced", command.span,
                      "with .continues, a command must directly follow one that always runs");
    }
    if (check_blocks(command) && check_table(command, block) && check_names(command) &&
        check_formulas(command, block)) {
      check_body(command, program_.source, findings_.found);
    }
  }

  bool follows_command(const Command& command, const TileBlock* block) const {
    if (block != nullptr) return &command != block->commands.data() && (&command - 1)->skipped.empty();
    const auto is_next = [&](const Step& first, const Step& second) {
      return std::holds_alternative<Command>(first) && std::get_if<Command>(&second) == &command;
    };
    return std::ranges::adjacent_find(program_.steps, is_next) != program_.steps.end();
  }

  bool check_blocks(const Command& command) const {
    if (command.block_words < loop_count / 2 || command.block_words > max_block_words || command.runs < 1 ||
        command.runs > max_runs ||
        std::cmp_not_equal(command.parameters.size(), command.block_size() * command.runs)) {
      return findings_.malformed(command.span, "a command's parameters do not match its PL# and its repeats");
    }
    const std::optional<Region> region = region_at(command.block);
    if (!region || command.block % 4 != 0 || command.block_address(command.runs) > info(*region).end()) {
      return findings_.malformed(command.span, "a command's parameter blocks do not lie in one memory");
    }
    if (!has_tiles_ || region == Region::Wbuf) return true;
    return findings_.error("memory-full", command.span,
                           "with .tiles, parameter blocks must lie in WBUF, which has no room left for them",
                           {{"make a buffer in WBUF smaller"}});
  }

  bool check_table(const Command& command, const TileBlock* block) const {
    const auto has_each_tile = [&](std::size_t size) {
      return block != nullptr && !block->has_late_count() && size == block->tile_count();
    };
    const bool has_table = block != nullptr && !(command.columns.empty() && command.skipped.empty());
    if (has_table && std::cmp_greater(block->tile_count() * command.runs, max_table_cells)) {
      return findings_.error("too-large", command.span,
                             "this command's tiles times its repeats pass the limit of 32 million");
    }
    std::set<std::uint32_t> slots;
    const auto is_sound = [&](const Column& column) {
      return column.slot < command.parameters.size() && slots.insert(column.slot).second &&
             has_each_tile(column.values.size()) &&
             std::ranges::all_of(
                 column.values, [](std::int32_t value) { return fits(value, base::ElementType::U16); });
    };
    return (std::ranges::all_of(command.columns, is_sound) &&
            (command.skipped.empty() || has_each_tile(command.skipped.size()))) ||
           findings_.malformed(command.span, "a command's tile table does not match its tiles");
  }

  bool check_formulas(const Command& command, const TileBlock* block) const {
    const FormulaRules rules{program_, block, on_tile | on_repeat | on_data};
    const auto is_sound = [&](const ParameterFormula& late) {
      const int slot = late.parameter.number - first_block_parameter;
      return slot >= 0 && slot < command.block_size() && rules.accept(late.value);
    };
    return (std::ranges::all_of(command.late_parameters, is_sound) &&
            rules.accept(command.late_runs.value_or(0)) &&
            std::ranges::all_of(command.assertions,
                                [&](const Assertion& one) { return rules.accept(one); })) ||
           findings_.malformed(command.span, "a command's formula reads or sets what it cannot");
  }

  bool check_names(const Command& command) const {
    const auto is_sound_name = [](const RegisterName& n) {
      return n.target.number < vector_count && base::is_identifier(n.name);
    };
    const auto is_sound = [&](const Statement& s) {
      return (!s.buffer || (exists(program_, *s.buffer) && program_[*s.buffer].is_local())) &&
             std::ranges::all_of(s.names, is_sound_name);
    };
    const auto is_name_or_none = [](const std::string& name) {
      return name.empty() || base::is_identifier(name);
    };
    const KernelOrigin origin = command.origin.value_or(KernelOrigin{});
    return (is_name_or_none(command.label) && is_name_or_none(origin.kernel) &&
            is_name_or_none(origin.repeat_counter) && std::ranges::all_of(origin.counters, is_name_or_none) &&
            std::ranges::all_of(command.body, is_sound)) ||
           findings_.malformed(command.span, "a command has a bad name, or uses a buffer that is not local");
  }

  const Program& program_;
  Findings findings_;
  bool has_tiles_;  ///< a tile block unsets IBUFL and IBUFH
  std::int64_t tiles_ = 0;
};

}  // namespace

base::Diagnostics check(const Program& program) {
  base::Diagnostics found;
  const Findings findings{program.source, found};
  if (!std::ranges::all_of(program.constants, base::is_identifier, &Constant::name)) {
    findings.malformed({}, "a constant's name is not a name");
  }
  check_buffers(program, found);
  if (!found.empty()) return found;
  check_cores(program, findings);
  StepCheck steps(program, found);
  for (const Step& step : program.steps) {
    if (findings.has_seen_enough()) break;
    std::visit(steps, step);
  }
  return found;
}

}  // namespace vcop::isa
