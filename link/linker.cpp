#include "link/linker.hpp"

#include <deque>

#include "base/words.hpp"
#include "isa/legality.hpp"
#include "link/generators.hpp"
#include "link/parameter_allocator.hpp"
#include "link/warnings.hpp"

namespace vcop::link {
namespace {

/// A command on its way to being finished. It refers to its own parts, so it never moves.
struct CommandState {
  CommandState(isa::Command& written, UnlinkedCommand& rest, const isa::TileBlock* tiles,
               UnlinkedProgram& whole)
      : command(written),
        unlinked(rest),
        table(whole.environment(), whole.budget, written.span, tiles, written.runs),
        allocator(command, unlinked, table, whole.reporter) {}

  isa::Command& command;
  UnlinkedCommand& unlinked;
  FormulaTable table;
  ParameterAllocator allocator;
  ParameterSet patched;  ///< the parameters whose address is taken, other than by a load
};

class Linker {
 public:
  Linker(UnlinkedProgram& unlinked, MemoryLayout& layout)
      : layout_(layout), unlinked_(unlinked), reporter_(unlinked.reporter) {
    isa::for_each_command(unlinked.program, [&](isa::Command& command, const isa::TileBlock* tiles) {
      states_.emplace_back(command, unlinked.commands[states_.size()], tiles, unlinked);
      commands_.push_back(&command);
      has_tiled_command_ = has_tiled_command_ || tiles != nullptr;
    });
  }

  void run() {
    layout_.place_scratch();
    std::vector<const CommandState*> targets;
    for (const LabelUse& use : unlinked_.label_uses) {
      reporter_.attempt([&] { targets.push_back(&find_target(use)); });
    }
    for (CommandState& state : states_) allocate(state);
    const bool placed = reporter_.attempt([&] { layout_.place_blocks(commands_, has_tiled_command_); });
    if (!placed || targets.size() != unlinked_.label_uses.size()) return;
    for (std::size_t i = 0; i < targets.size(); ++i) {
      const int offset = 2 * (unlinked_.label_uses[i].parameter - isa::first_block_parameter);
      unlinked_.label_addresses.push_back(targets[i]->command.block + offset);
    }
    for (CommandState& state : states_) fill(state);
    check_program();
    isa::VRegSet written = 0;
    for (const CommandState& state : states_) {
      if (reporter_.failed()) return;
      reporter_.attempt([&] { warn_about(state.command, state.unlinked, state.table, written, reporter_); });
    }
  }

 private:
  const CommandState& find_target(const LabelUse& use) {
    if (!use.command) throw base::FollowOn{};
    CommandState& state = states_[*use.command];
    if (use.is_whole_call) {
      for (std::size_t n = *use.command;
           n < states_.size() && (n == use.command || states_[n].command.continues_call); ++n) {
        if (use.may_patch) states_[n].patched.set();
      }
      return state;
    }
    if (!state.unlinked.is_set(use.parameter)) {
      if (state.unlinked.broken) throw base::FollowOn{};
      throw base::Error{"label",
                        use.span,
                        fmt::format("no .param of {} sets P{}, so it has no fixed place",
                                    base::quote(use.label), use.parameter),
                        {{fmt::format("add .param P{} = 0 to this command", use.parameter), use.definition}}};
    }
    if (use.may_patch) state.patched.set(use.parameter);
    const int loop = use.parameter - isa::first_block_parameter;
    if (use.may_patch && loop < isa::loop_count && !state.unlinked.patches[loop]) {
      state.unlinked.patches[loop] = use.span;
    }
    return state;
  }

  void allocate(CommandState& state) {
    reporter_.attempt([&] {
      state.command.skipped = state.table.skip_where(state.unlinked.skip);
      work_out_increments(state.unlinked);
      state.allocator.allocate();
    });
  }

  void fill(CommandState& state) {
    if (!check_assertions(state)) return;
    state.allocator.fill();
    if (state.unlinked.broken) return;
    reporter_.attempt([&] { keep_late_runs(state); });
    check_generators(state.command, state.unlinked, state.table, reporter_);
    for (const ParameterUse& use : state.unlinked.uses) {
      if (use.field == ParameterUse::Field::Base) reporter_.attempt([&] { settle_buffer(state, use); });
      note_spelling(state, use);
    }
  }

  static void note_spelling(CommandState& state, const ParameterUse& use) {
    isa::Statement& statement = state.command.body[use.statement];
    if (use.field == ParameterUse::Field::Pattern) statement.pattern_is_raw = use.named.has_value();
    if (use.field == ParameterUse::Field::Base && isa::is_store(statement.instruction)) {
      statement.base_names_label = state.unlinked.value_of(use).depends_on(isa::on_label);
    }
  }

  /// Checks what a kernel asks of its arguments, or leaves that to the scalar core. False after an error.
  bool check_assertions(CommandState& state) {
    const bool counts_may_change =
        (state.patched & span_of_parameters(isa::first_block_parameter, isa::loop_count)).any();
    for (const isa::Assertion& assertion : state.unlinked.assertions) {
      const bool is_warning = assertion.kind == isa::Assertion::Kind::Warning;
      if (assertion.kind == isa::Assertion::Kind::TripCount && counts_may_change) continue;
      if (is_warning &&
          (counts_may_change || state.command.allowed.contains(*base::find_warning(assertion.name)))) {
        continue;
      }
      try {
        if (state.table.is_late(assertion) || (state.unlinked.runs && assertion.depends_on(isa::on_repeat))) {
          state.command.assertions.push_back(state.table.for_scalar_core(assertion));
        } else {
          state.table.check(assertion);
        }
      } catch (base::Error& error) {
        const base::Span call = state.command.origin->call;
        if (call.line != 0) error.notes.emplace_back("in this call", call);
        const bool only_warns = is_warning && error.name == assertion.name;
        reporter_.add(error.diagnostic(reporter_.source(),
                                       only_warns ? base::Severity::Warning : base::Severity::Error));
        if (!only_warns) return false;
      }
    }
    return true;
  }

  static void keep_late_runs(CommandState& state) {
    std::optional<isa::Formula> runs = state.unlinked.runs;
    if (state.table.is_late(state.unlinked.skip)) {
      runs = isa::Formula::choose(state.unlinked.skip, 0, runs.value_or(state.command.runs));
    }
    if (runs) state.command.late_runs = state.table.for_scalar_core(*runs);
  }

  /// A base that names no buffer belongs to the one that holds its address, if that is the same in every row.
  /// One that may be patched can point anywhere, and belongs to none.
  void settle_buffer(CommandState& state, const ParameterUse& use) const {
    const isa::Program& program = unlinked_.program;
    std::optional<isa::BufferId>& owner = state.command.body[use.statement].buffer;
    if (use.named && (state.patched & span_of_parameters(use.named->number, 2)).any()) {
      owner.reset();
      return;
    }
    const isa::Formula base = state.unlinked.value_of(use);
    if (state.unlinked.runs && base.depends_on(isa::on_repeat)) return;
    if (owner) {
      if (program[*owner].circular) {
        state.table.visit(base, [&](std::int64_t word) { check_ring(use, word, program[*owner]); });
      }
      return;
    }
    std::optional<isa::Address> last;
    state.table.visit(base, [&](std::int64_t word) {
      const isa::Address address = isa::Base::decode(static_cast<std::uint32_t>(word)).address;
      if (!last) {
        owner = program.buffer_at(address);
      } else if (owner && (address < program[*owner].address || address >= program[*owner].end())) {
        owner.reset();
      }
      last = address;
    });
  }

  static void check_ring(const ParameterUse& use, std::int64_t word, const isa::Buffer& ring) {
    const std::int64_t offset = isa::Base::decode(static_cast<std::uint32_t>(word)).address - ring.address;
    if (offset >= 0 && offset < ring.bytes()) return;
    isa::check_range(offset, {0, ring.bytes() - 1},
                     fmt::format("the offset in the circular buffer {}", base::quote(ring.name)), use.span);
  }

  /// After an error the program has holes, but its transfers can still be checked.
  void check_program() {
    const isa::Program& program = unlinked_.program;
    base::Diagnostics found;
    if (!reporter_.failed()) {
      found = isa::check(program);
    } else if (!layout_.overflowed()) {
      isa::check_buffers(program, found);
      if (found.empty()) check_transfers(found);
    }
    for (base::Diagnostic& diagnostic : found) reporter_.add(std::move(diagnostic));
  }

  void check_transfers(base::Diagnostics& found) const {
    const isa::Program& program = unlinked_.program;
    for (const isa::Step& step : program.steps) {
      if (found.size() >= base::max_errors) return;
      if (const auto* dma = std::get_if<isa::Dma>(&step)) isa::check_dma(program, *dma, found);
      if (const auto* transfer = std::get_if<isa::Transfer>(&step)) {
        isa::check_transfer(program, *transfer, nullptr, found);
      }
      if (const auto* tiles = std::get_if<isa::TileBlock>(&step)) {
        for (const isa::Transfer& fetch : tiles->fetches) isa::check_transfer(program, fetch, tiles, found);
        for (const isa::Transfer& drain : tiles->drains) isa::check_transfer(program, drain, tiles, found);
      }
    }
  }

  MemoryLayout& layout_;
  UnlinkedProgram& unlinked_;
  base::Reporter& reporter_;
  std::deque<CommandState> states_;
  std::vector<isa::Command*> commands_;
  bool has_tiled_command_ = false;
};

}  // namespace

void link(UnlinkedProgram& unlinked, MemoryLayout& layout) { Linker(unlinked, layout).run(); }

}  // namespace vcop::link
