#include "debugger/core/event_log.hpp"

#include <algorithm>
#include <bit>

#include "emu/context.hpp"
#include "emu/element.hpp"

namespace vcop::debugger {
namespace {

ByteRange renewed_bytes(const emu::Machine& machine, bool both_copies) {
  constexpr emu::PhysicalAddress first = emu::Memory::physical_start(isa::Region::IbufLA);
  constexpr emu::PhysicalAddress both = emu::Memory::size - first;
  if (both_copies) return {emu::Rows::local, first, both};
  return {emu::Rows::local, machine.physical_of(info(isa::Region::IbufLA).start), both / 2};
}

/// Whether a core runs no tile block before this step.
bool is_first_block(const isa::Program& program, const isa::Step* block, int core) {
  bool is_selected = true;
  for (const isa::Step& step : std::span(program.steps.data(), block)) {
    if (const auto* select = std::get_if<isa::SelectCores>(&step))
      is_selected = select->only.value_or(core) == core;
    if (is_selected && std::holds_alternative<isa::TileBlock>(step)) return false;
  }
  return true;
}

/// The lanes that such a store leaves out may lie outside its buffer.
bool is_predicated(const isa::Statement& statement) {
  const auto* store = std::get_if<isa::Store>(&statement.instruction);
  return store != nullptr && store->predicate;
}

}  // namespace

std::int64_t InstructionEvent::read(LanePlace place) const {
  const unsigned below =
      isa::registers_read(producer.statement->instruction) & (isa::set_of(place.vector) - 1U);
  return operands[std::popcount(below)][place.lane];
}

const std::vector<Event>& EventLog::record(Time end, bool instructions) {
  events_.clear();
  accesses_.clear();
  setup_.reset();
  const State& now = history_.now();
  next_ = {-1};
  find_tile();
  if (now.time() == 0) add_edits();
  while (now.time() < end) {
    const emu::Tile tile = now.tile();
    const isa::Step* step = now.program_step();
    const bool begins_block =
        tile.block == nullptr && !now.waits() && std::holds_alternative<isa::TileBlock>(*step);
    next_ = {now.time()};
    if (instructions || !now.running()) {
      history_.step(this);
    } else {
      pass_instructions(end);
    }
    next_ = {now.time() - 1, Moment::after_step};
    if (begins_block || now.tile() != tile) {
      const bool is_first = begins_block && is_first_block(now.program(), step, now.core());
      const bool ends_block = now.tile().block == nullptr;
      add(RenewalEvent{renewed_bytes(now.machine(), begins_block || ends_block), begins_block, ends_block,
                       is_first});
      find_tile();
    }
    add_edits();
  }
  return events_;
}

void EventLog::pass_instructions(Time end) {
  const State& now = history_.now();
  if (events_.empty() || !std::holds_alternative<GapEvent>(events_.back().what)) {
    const auto reach = std::make_shared<WrittenPlaces>(WrittenPlaces::by_command(now.sequencer()));
    if (std::ranges::any_of(now.command()->body, is_predicated))
      reach->add({emu::Rows::local, 0, emu::Memory::size});
    add(GapEvent{.reach = reach});
  }
  history_.advance({end});
  std::get<GapEvent>(events_.back().what).end = now.time();
}

void EventLog::command_started(const emu::Context& context) {
  setup_.reset();
  const isa::Command& command = *context.run.command;
  StartEvent event{context.machine.physical_of(command.block_address(context.run.repeat))};
  event.prepares = context.run.repeat == 0 && !command.continues_call;
  if (event.prepares) event.reads = scalar_reads(history_.now(), command, tile_);
  add(std::move(event));
}

void EventLog::executing(const emu::Context& context, const isa::Statement& statement) {
  const emu::CommandRun& run = context.run;
  const auto* operation = std::get_if<isa::Operation>(&statement.instruction);
  if (operation != nullptr && !run.holds(operation->when)) return;
  if (!setup_) {
    setup_ = std::make_shared<const CommandSetup>(CommandSetup{run.command, run.repeat, run.parameters});
  }

  InstructionEvent event{{statement.span, tile_, {}, &statement, setup_, run.counters, producing_core()}, {}};
  unsigned left = isa::registers_read(statement.instruction);
  for (std::size_t n = 0; left != 0; left &= left - 1) {
    event.operands.at(n++) = context.machine.vectors[std::countr_zero(left)];
  }
  add(std::move(event));
}

void EventLog::accessing(const emu::Context& context, const isa::Statement& /*statement*/,
                         const emu::Access& access) {
  const emu::Memory& memory = context.machine.memory;
  AccessEvent& event = accesses_.emplace_back(AccessEvent{access, {}, {}});
  std::get<InstructionEvent>(events_.back().what).access = &event;
  for (int e = 0; e < emu::Access::max_elements; ++e) {
    const bool has_address = ((access.enabled | access.masked) >> e & 1) != 0;
    event.physical[e] = has_address ? memory.locate(access.addresses[e]).value_or(-1) : -1;
    if (access.is_store || event.physical[e] < 0) continue;
    std::array<std::uint8_t, 4> bytes{};
    for (int n = 0; n < size_of(access.type); ++n) {
      const emu::PhysicalAddress physical = *memory.locate(access.addresses[e] + n);
      bytes[n] = memory.bytes()[physical];
      event.set_bytes[e] |= memory.marks()[physical] != 0 ? 1 << n : 0;
    }
    event.access.values[e] = emu::read_element(bytes.data(), access.type);
  }
}

void EventLog::moving(const emu::Machine& machine, const emu::Move& move) {
  const isa::Transfer* transfer = history_.now().transfer();
  MoveEvent event{{move.span, tile_, transfer != nullptr ? transfer->keyword() : "DMA"}, move, {}};
  event.producer.core = producing_core();
  if (move.physical_source) {
    const auto marks = machine.memory.marks().subspan(
        *move.physical_source, history_.now().program()[move.descriptor.source.buffer].bytes());
    if (std::ranges::find(marks, 0) != marks.end()) event.source_marks.assign(marks.begin(), marks.end());
  }
  add(std::move(event));
}

std::optional<int> EventLog::producing_core() const {
  const State& now = history_.now();
  return now.cores() > 1 ? std::optional(now.core()) : std::nullopt;
}

void EventLog::find_tile() {
  const emu::Tile tile = history_.now().tile();
  tile_ = {};
  if (tile.block == nullptr) return;
  tile_.block = std::get_if<isa::TileBlock>(history_.now().program_step());
  std::ranges::transform(tile.block->counters_at(tile.number), tile_.counters.begin(),
                         [](std::int64_t n) { return static_cast<std::int32_t>(n); });
}

void EventLog::add_edits() {
  const State& now = history_.now();
  for (auto [entry, end] = history_.edits().equal_range(now.time()); entry != end; ++entry) {
    const Lvalue& edited = entry->second.lvalue;
    const bool in_memory = edited.kind == Lvalue::Kind::Elements;
    const emu::Machine& machine = now.sequencer().eves()[entry->second.core].machine();
    add(EditEvent{&entry->second, in_memory ? bytes_of(now.program(), machine, edited.buffer) : ByteRange{}});
    events_.back().core = entry->second.core;
    setup_.reset();
  }
}

void EventLog::add(decltype(Event::what) what) {
  events_.push_back({next_, std::move(what), history_.now().core()});
  ++next_.order;
}

}  // namespace vcop::debugger
