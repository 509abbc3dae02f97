#include "debugger/core/breakpoint_checker.hpp"

#include <algorithm>

#include "debugger/core/error.hpp"

namespace vcop::debugger {
namespace {

using Kind = Breakpoint::Kind;

bool watches_memory(const Breakpoint& point) {
  return point.location && point.location->kind == Location::Kind::Elements;
}

bool cares(const Breakpoint& point, bool is_write) {
  return point.kind == Kind::Access || (point.kind == Kind::Change) == is_write;
}

bool reads(const isa::Instruction& instruction, const Location& location) {
  const auto operand = isa::memory_operand(instruction);
  const auto* init = std::get_if<isa::Init>(&instruction);
  switch (location.kind) {
    case Location::Kind::Vector: return (isa::registers_read(instruction) >> location.number & 1) != 0;
    case Location::Kind::Parameter: return (isa::parameters_named(instruction) >> location.number & 1) != 0;
    case Location::Kind::Generator: return operand && operand->agen == isa::AReg(location.number);
    case Location::Kind::Counter: return init != nullptr && init->counter() == location.number;
    case Location::Kind::Elements: break;
  }
  return false;
}

bool writes(const isa::Instruction& instruction, const Location& location) {
  return location.kind == Location::Kind::Vector &&
         (isa::registers_written(instruction) >> location.number & 1) != 0;
}

/// At a VLOOP the loop counters are always 0, so a condition on them is tried as each iteration starts.
bool stands_at(const Breakpoint& point, const State& state, Site site) {
  const auto has = [&](Site s) { return std::ranges::binary_search(point.spot.sites, s, std::less{}); };
  if (!point.condition || !point.condition->reads_loop_counter()) return has(site);
  if (!state.running()) return state.sequencer().command() == nullptr && has(site);
  return has(site) || (has(state.run().command) && starts_iteration(state));
}

}  // namespace

bool starts_iteration(const State& state) {
  const emu::CommandRun& run = state.run();
  return state.running() && std::ranges::none_of(std::span(run.command->body).first(run.next),
                                                 [&](const auto& s) { return run.happens(s.instruction); });
}

Tripwires::Tripwires(History& history, const Breakpoints& breakpoints) : history_(history) {
  for (const Breakpoint& point : breakpoints) {
    if (point.enabled && point.kind == Kind::Break) breaks_.push_back(&point);
    if (point.enabled && point.kind != Kind::Break) watches_.push_back({&point});
  }
}

std::optional<Hit> Tripwires::breakpoint() const {
  if (breaks_.empty()) return std::nullopt;
  const Site site = site_of(now().sequencer());
  for (const Breakpoint* point : breaks_) {
    if (!stands_at(*point, now(), site)) continue;
    if (std::optional<Hit> hit = judge(*point)) return hit;
  }
  return std::nullopt;
}

std::optional<Hit> Tripwires::step() {
  std::optional<Hit> hit;
  if (watches_.empty()) {
    history_.step();
    return hit;
  }
  for (Watch& watch : watches_) watch = {watch.point, values(watch)};
  before_move_.reset();
  history_.step(this, [&] {
    for (auto watch = watches_.begin(); watch != watches_.end() && !hit; ++watch) hit = tripped(*watch);
  });
  return hit;
}

void Tripwires::executing(const emu::Context& /*context*/, const isa::Statement& statement) {
  for (Watch& watch : watches_) {
    const Breakpoint& point = *watch.point;
    if (point.kind == Kind::Change) continue;
    watch.register_used = reads(statement.instruction, *point.location) ||
                          (point.kind == Kind::Access && writes(statement.instruction, *point.location));
  }
}

void Tripwires::accessing(const emu::Context& /*context*/, const isa::Statement& /*statement*/,
                          const emu::Access& access) {
  const emu::Machine& machine = now().machine();
  for (Watch& watch : watches_) {
    if (!watches_memory(*watch.point) || !cares(*watch.point, access.is_store)) continue;
    const Location& location = *watch.point->location;
    for (int element = 0; element < emu::Access::max_elements; ++element) {
      if (!access.is_enabled(element)) continue;
      any_element(location, machine, bytes_of(machine, access, element), [&](std::int64_t index) {
        const std::int64_t value = machine.element(now().program(), location.buffer, index);
        watch.touches.push_back({index, value, element % isa::lane_count});
        return false;
      });
    }
  }
}

void Tripwires::executed(const emu::Context& /*context*/, const isa::Statement& statement) {
  for (Watch& watch : watches_) {
    const std::optional<Location>& location = watch.point->location;
    if (watch.register_used || !watch.touches.empty() ||
        (location && writes(statement.instruction, *location))) {
      judge_early(watch);
    }
  }
}

void Tripwires::moving(const emu::Machine& machine, const emu::Move& move) {
  const isa::Program& program = now().program();
  const bool has_source = move.descriptor.role != isa::Descriptor::Role::Fill;
  for (Watch& watch : watches_) {
    const Breakpoint& point = *watch.point;
    if (!watches_memory(point)) continue;
    std::optional<Touch> touch;
    if (cares(point, true)) touch = first_touch(*point.location, emu::Rows::target_of(program, move), false);
    if (!touch && cares(point, false) && has_source) {
      touch = first_touch(*point.location, emu::Rows::source_of(program, move), false);
    }
    if (!touch) continue;
    judge_early(watch);
    watch.touches.push_back(*touch);
    watch.moved_into = point.kind == Kind::Change;
    if (watch.moved_into && !before_move_) before_move_ = std::make_unique<emu::Machine>(machine);
  }
}

std::optional<Hit> Tripwires::judge(const Breakpoint& point) const {
  try {
    if (point.condition && point.condition->evaluate(Scene(now())) == 0) return std::nullopt;
    return Hit{point.number};
  } catch (const base::Error& error) {
    return Hit{.number = point.number, .problem = error.what()};
  }
}

void Tripwires::judge_early(Watch& watch) const {
  watch.verdict = judge(*watch.point);
  watch.judged = true;
}

/// Empty for memory, and for what has no value here, such as a tile's counter outside its block.
std::vector<std::int64_t> Tripwires::values(const Watch& watch) const {
  if (watches_memory(*watch.point)) return {};
  try {
    return watch.point->subject->values(Scene(now()), isa::lane_count);
  } catch (const base::Error&) {
    return {};
  }
}

/// Visits the index of each element of `location` that has a byte among `bytes`, until `visit` returns true.
template <class Visit>
bool Tripwires::any_element(const Location& location, const emu::Machine& machine, const Bytes& bytes,
                            Visit visit) const {
  const isa::Buffer& buffer = now().program()[location.buffer];
  const int size = size_of(buffer.type);
  const Bytes whole = bytes_of(now().program(), machine, location.buffer);
  const Bytes part{whole.space, whole.offset + location.first * size, location.count * size};
  const Bytes shared = bytes & (buffer.tables == 0 ? part : whole);
  if (shared.empty()) return false;
  for (std::int64_t at = (shared.offset - whole.offset) & -size; at < shared.end() - whole.offset;
       at += size) {
    const std::int64_t index = buffer.index_at(at).value_or(-1);
    if (index >= location.first && index < location.first + location.count && visit(index)) return true;
  }
  return false;
}

/// With `changed`, the first that differs from what it was before the transfer.
std::optional<Tripwires::Touch> Tripwires::first_touch(const Location& location, const emu::Rows& rows,
                                                       bool changed) const {
  const emu::Machine& before = changed ? *before_move_ : now().machine();
  std::optional<Touch> touch;
  rows.all_of([&](std::int64_t row) {
    return !any_element(location, before, {rows.space, row, rows.length}, [&](std::int64_t index) {
      const std::int64_t value = before.element(now().program(), location.buffer, index);
      if (changed && value == now().machine().element(now().program(), location.buffer, index)) return false;
      touch = {index, value, std::nullopt};
      return true;
    });
  });
  return touch;
}

std::optional<Hit> Tripwires::tripped(Watch& watch) const {
  const Breakpoint& point = *watch.point;
  Hit hit{.number = point.number, .by_instruction = watch.judged};
  if (watches_memory(point)) {
    if (!describe_memory(watch, hit)) return std::nullopt;
  } else {
    const bool loops_changed_it = watch.register_used && point.location->belongs_to_command();
    hit.after = loops_changed_it ? watch.before : values(watch);
    const bool changed = hit.after != watch.before && !hit.after.empty() && !watch.before.empty();
    if (point.kind == Kind::Change ? !changed : !watch.register_used) return std::nullopt;
    hit.before = watch.before;
    hit.subject = point.subject->text();
  }
  if (!watch.judged) watch.verdict = judge(point);
  if (!watch.verdict) return std::nullopt;
  hit.problem = watch.verdict->problem;
  return hit;
}

bool Tripwires::describe_memory(Watch& watch, Hit& hit) const {
  const isa::Program& program = now().program();
  const Location& location = *watch.point->location;
  if (watch.moved_into) {
    watch.touches.clear();
    for (const emu::Move& move : now().moves()) {
      const std::optional<Touch> touch = first_touch(location, emu::Rows::target_of(program, move), true);
      if (touch) watch.touches.push_back(*touch);
    }
  }
  for (const Touch& touch : watch.touches) {
    // A read may be a tile's last step, after which the buffer is another copy.
    const bool only_read = watch.point->kind == Kind::Read;
    const std::int64_t value =
        only_read ? touch.before : now().machine().element(program, location.buffer, touch.index);
    if (watch.point->kind == Kind::Change && value == touch.before) continue;
    hit.subject = element_name(program[location.buffer], touch.index);
    hit.before = {touch.before};
    hit.after = {value};
    hit.lane = touch.lane;
    return true;
  }
  return false;
}

}  // namespace vcop::debugger
