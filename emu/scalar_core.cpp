#include "emu/scalar_core.hpp"

#include <algorithm>
#include <exception>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "emu/context.hpp"
#include "emu/element.hpp"
#include "isa/legality.hpp"

namespace vcop::emu {
namespace {

/// Whether a tile of the block changes a frame.
bool drains(const isa::Program& program, const isa::TileBlock& block, isa::BufferId frame) {
  const auto is_it = [&](isa::BufferId id) { return program.storage_of(id) == program.storage_of(frame); };
  return std::ranges::any_of(block.drains, [&](const isa::Transfer& drain) {
    return is_it(drain.frame) || (drain.append_count && is_it(*program[drain.frame].length));
  });
}

/// Evaluates formulas on the machine as it is. Its functions throw base::Error, and attempt() makes that a
/// fault.
class Evaluator {
 public:
  explicit Evaluator(const ScalarCore::Scope& scope)
      : scope_(scope), system_(scope.system), program_(*scope.system.program) {
    environment_.read = [this](const isa::Reference& leaf) {
      return leaf.source == isa::on_frame ? read_frame(leaf) : read_memory(leaf);
    };
    environment_.core = system_.core;
    if (scope.tile.block != nullptr) {
      std::ranges::copy(scope.tile.block->counters_at(scope.tile.number), environment_.counters.begin());
    }
  }
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;

  /// `call` is the CALL that the work belongs to, if any.
  bool attempt(const auto& work, base::Span call = {}) {
    try {
      work();
      return true;
    } catch (const LostRace&) {
      return false;
    } catch (base::Error& error) {
      if (call.line != 0) error.notes.emplace_back("in this call", call);
      system_.log.fault(diagnose(std::move(error), base::Severity::Fault));
      return false;
    }
  }

  /// Starts a new list of the elements that have been read.
  void forget_reads() { reads_.clear(); }
  void set_repeat(int repeat) { environment_.repeat = repeat; }
  bool has_read_memory() const { return has_read_memory_; }

  /// `span` and `what` are for a value outside the range.
  std::int64_t value(const isa::Formula& formula, base::Span span,
                     isa::Range range = isa::range_of(base::ElementType::S64), std::string_view what = {}) {
    const auto cost = static_cast<std::uint64_t>(formula.cost());
    if (cost > system_.allowance) {
      base::fail("iteration-limit", span, "the scalar core's arithmetic passes the run's limit of {}",
                 system_.settings.max_iterations);
    }
    system_.allowance -= cost;
    const std::int64_t number = formula.evaluate(environment_);
    isa::check_range(number, range, what, span);
    return number;
  }

  /// `command` is null where the assertion is not a kernel's.
  void check(const isa::Assertion& assertion, const isa::Command* command = nullptr) {
    forget_reads();
    if (value(assertion.holds, assertion.span) != 0) return;
    if (assertion.kind != isa::Assertion::Kind::Warning || command == nullptr) {
      throw assertion.error(environment_);
    }
    system_.log.warn(*command, *base::find_warning(assertion.name),
                     diagnose(assertion.error(environment_), base::Severity::Warning));
  }

  isa::Window window(const isa::Transfer& transfer) {
    forget_reads();
    isa::Transfer plain{transfer.direction, transfer.frame, transfer.buffer,
                        transfer.window_at(scope_.tile.number)};
    plain.span = transfer.span;
    for (const isa::LateSlot& late : transfer.late_slots) {
      plain.window.slot(late.slot) =
          value(late.value, transfer.span, isa::range_of(base::ElementType::S32), "the coordinate");
    }
    base::Diagnostics found;
    isa::check_transfer(program_, plain, nullptr, found);
    if (!found.empty()) throw base::Error(found[0].name, transfer.span, found[0].message);
    return plain.window;
  }

 private:
  /// Thrown once the fault is in the log.
  struct LostRace : std::exception {};

  struct Read {
    isa::BufferId frame;
    std::int64_t index;
  };

  std::int64_t read_frame(const isa::Reference& leaf) {
    const auto id = static_cast<isa::BufferId>(leaf.which);
    const isa::Buffer& frame = program_[id];
    std::int64_t index = 0;
    for (std::size_t axis = 0; axis < frame.shape.size(); ++axis) {
      if (leaf.subscripts[axis] < 0 || leaf.subscripts[axis] >= frame.shape[axis]) {
        base::fail("out-of-bounds", leaf.span, "{}{} is outside '{}', which is {}", frame.name,
                   base::format_shape({leaf.subscripts.begin(), leaf.subscripts.end()}), frame.name,
                   base::format_shape(frame.shape));
      }
      index = index * frame.shape[axis] + leaf.subscripts[axis];
    }
    if (scope_.tile.block != nullptr && drains(program_, *scope_.tile.block, id)) {
      throw base::Error("dma-race", leaf.span,
                        fmt::format("this reads {}{}, and the same block drains to '{}'", frame.name,
                                    base::format_position(frame.shape, index), frame.name),
                        {"tiles overlap in time; read it in a later block"});
    }
    const int size = size_of(frame.type);
    if (scope_.hazards.is_being_written(program_, id, index * size, size)) {
      throw base::Error("dma-race", leaf.span,
                        fmt::format("this reads {}{}, which a transfer may still be writing", frame.name,
                                    base::format_position(frame.shape, index)),
                        {"put WAIT DMA before it"});
    }
    const Rows bytes{static_cast<int>(program_.storage_of(id)), {id, index * size}, size, {1, 1}};
    if (!system_.claim(Claim::Use::Read, bytes, leaf.span, scope_.tile)) throw LostRace();
    const auto is_same = [&](const Read& read) { return read.frame == id && read.index == index; };
    if (reads_.size() < most_reads_shown && std::ranges::none_of(reads_, is_same)) {
      reads_.push_back({id, index});
    }
    return system_.machine.element(program_, id, index);
  }

  std::int64_t read_memory(const isa::Reference& leaf) {
    const auto type = static_cast<base::ElementType>(leaf.which);
    const isa::Address address = isa::Base::decode(static_cast<std::uint32_t>(leaf.subscripts[0])).address;
    const std::optional<isa::Region> region = isa::region_at(address);
    if (!region || region != isa::region_at(address + size_of(type) - 1)) {
      base::fail("unmapped", leaf.span, "the scalar core reads {:#x}, where there is no memory", address);
    }
    has_read_memory_ = true;
    return read_element(&system_.machine.memory.bytes()[system_.machine.physical_of(address)], type);
  }

  base::Diagnostic diagnose(base::Error error, base::Severity severity) const {
    for (const auto& [id, index] : reads_) {
      const isa::Buffer& frame = program_[id];
      error.notes.emplace_back(fmt::format("{}{} is {}", frame.name,
                                           base::format_position(frame.shape, index),
                                           system_.machine.element(program_, id, index)));
    }
    for (base::Note& note : tile_notes(scope_.tile)) error.notes.emplace_back(std::move(note.message));
    return error.diagnostic(program_.source, severity);
  }

  static constexpr std::size_t most_reads_shown = 8;

  const ScalarCore::Scope& scope_;
  System& system_;
  const isa::Program& program_;
  isa::Environment environment_;
  std::vector<Read> reads_;
  bool has_read_memory_ = false;
};

bool depends_on_data(const isa::Command& command) {
  return command.late_runs || !command.late_parameters.empty() || !command.assertions.empty();
}

bool depends_on_data(const isa::TileBlock& block) {
  const auto is_late = [](const isa::Transfer& transfer) { return !transfer.late_slots.empty(); };
  return block.has_late_count() || !block.assertions.empty() || std::ranges::any_of(block.fetches, is_late) ||
         std::ranges::any_of(block.drains, is_late);
}

/// `slot` counts through the parameters of all the command's blocks. VCOP faults later on a block that it
/// cannot reach.
void write_parameter(Memory& memory, const isa::Command& command, std::size_t slot, std::int64_t value) {
  if (const auto blocks = memory.locate(command.block)) {
    write_element(&memory.bytes()[*blocks + 2 * slot], base::ElementType::U16, value);
  }
}

/// Returns the number of runs.
int write_late_parameters(Evaluator& evaluator, Memory& memory, const isa::Command& command) {
  evaluator.set_repeat(0);
  for (const isa::Assertion& assertion : command.assertions) {
    if (!assertion.depends_on(isa::on_repeat)) evaluator.check(assertion, &command);
  }
  evaluator.forget_reads();
  const auto runs = static_cast<int>(evaluator.value(command.late_runs.value_or(command.runs), command.span,
                                                     {0, command.runs}, "the number of runs"));
  for (int run = 0; run < runs; ++run) {
    evaluator.set_repeat(run);
    for (const isa::Assertion& assertion : command.assertions) {
      if (assertion.depends_on(isa::on_repeat)) evaluator.check(assertion, &command);
    }
    for (const isa::ParameterFormula& late : command.late_parameters) {
      evaluator.forget_reads();
      write_parameter(memory, command,
                      run * command.block_size() + late.parameter.number - isa::first_block_parameter,
                      evaluator.value(late.value, command.span));
    }
  }
  return runs;
}

void resolve_counts(Evaluator& evaluator, isa::TileBlock& block) {
  std::int64_t late_slots = 0;
  for (const auto* stage : {&block.fetches, &block.drains}) {
    for (const isa::Transfer& transfer : *stage) late_slots += std::ssize(transfer.late_slots);
  }
  for (isa::TileCounter& counter : block.counters) {
    if (const std::optional<isa::Formula> count = std::exchange(counter.late_count, std::nullopt)) {
      counter.count = evaluator.value(*count, block.span, {0, isa::max_tiles}, "the count");
    }
  }
  const auto tiles = static_cast<std::int64_t>(block.tile_count());
  if (tiles > isa::max_tiles || tiles * late_slots > isa::max_table_cells) {
    base::fail("too-large", block.span,
               "the block has more than a million tiles, or its tables more than 32 million numbers");
  }
}

/// Gives each late slot of a block's transfers a column, with the value for one more tile. There is no
/// `evaluator` for another core's tile, and its values are 0.
void extend_tables(Evaluator* evaluator, std::span<const isa::Transfer> written,
                   std::vector<isa::Transfer>& resolved) {
  for (std::size_t n = 0; n < written.size(); ++n) {
    if (written[n].late_slots.empty()) continue;
    isa::Window window = evaluator != nullptr ? evaluator->window(written[n]) : isa::Window();
    std::vector<isa::Column>& columns = resolved[n].columns;
    for (const isa::LateSlot& late : std::exchange(resolved[n].late_slots, {})) {
      columns.push_back({late.slot, {}});
    }
    for (isa::Column& column : std::span(columns).subspan(written[n].columns.size())) {
      column.values.push_back(static_cast<std::int32_t>(window.slot(column.slot)));
    }
  }
}

}  // namespace

bool ScalarCore::prepare(const Scope& scope, std::span<const CommandStats> commands, std::size_t number) {
  Memory& memory = scope.system.machine.memory;
  bool borrows = false;
  for (std::size_t n = number; n < commands.size() && (n == number || commands[n].command->continues_call);
       ++n) {
    const isa::Command& command = *commands[n].command;
    for (const isa::Column& column : command.columns) {
      if (scope.tile.number < column.values.size()) {
        write_parameter(memory, command, column.slot, column.values[scope.tile.number]);
      }
    }
    if (!depends_on_data(command)) continue;
    Evaluator evaluator(scope);
    const auto work = [&] { late_runs_[&command] = write_late_parameters(evaluator, memory, command); };
    if (!evaluator.attempt(work, command.origin ? command.origin->call : base::Span{})) return false;
    borrows = borrows || evaluator.has_read_memory();
  }
  if (borrows) scope.system.schedule.borrow_memory();
  return true;
}

int ScalarCore::runs(const isa::Command& command) const {
  const auto found = late_runs_.find(&command);
  return found == late_runs_.end() ? command.runs : found->second;
}

bool ScalarCore::check(const Scope& scope, const isa::Assertion& assertion) {
  Evaluator evaluator(scope);
  return evaluator.attempt([&] { evaluator.check(assertion); });
}

std::optional<isa::Window> ScalarCore::window(const Scope& scope, const isa::Transfer& transfer) {
  if (transfer.late_slots.empty()) return transfer.window_at(scope.tile.number);
  std::optional<isa::Window> found;
  Evaluator evaluator(scope);
  evaluator.attempt([&] { found = evaluator.window(transfer); });
  return found;
}

const isa::TileBlock* ScalarCore::resolve(const Scope& scope, const isa::TileBlock& block) {
  if (!depends_on_data(block)) return &block;
  const auto resolved = std::make_shared<isa::TileBlock>(block);
  const Scope before_tiles{scope.system, scope.hazards, {&block, 0}};
  if (Evaluator evaluator(before_tiles); !evaluator.attempt([&] { resolve_counts(evaluator, *resolved); })) {
    return nullptr;
  }
  const auto extend = [&](Evaluator* evaluator) {
    extend_tables(evaluator, block.fetches, resolved->fetches);
    extend_tables(evaluator, block.drains, resolved->drains);
  };
  const isa::TileRange own = scope.system.tiles_of(*resolved);
  for (std::size_t tile = 0; tile < resolved->tile_count(); ++tile) {
    if (!own.contains(tile)) {
      extend(nullptr);
      continue;
    }
    const Scope in_tile{scope.system, scope.hazards, {resolved.get(), tile}};
    Evaluator evaluator(in_tile);
    const bool is_sound = evaluator.attempt([&] {
      for (const isa::Assertion& assertion : block.assertions) evaluator.check(assertion);
      extend(&evaluator);
    });
    if (!is_sound) return nullptr;
  }
  return resolved_.emplace_back(resolved).get();
}

}  // namespace vcop::emu
