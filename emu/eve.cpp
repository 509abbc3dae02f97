#include "emu/eve.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace vcop::emu {
namespace {

std::size_t first_drain(const isa::TileBlock& block) { return block.fetches.size() + block.commands.size(); }

const isa::Command* command_in(const isa::TileBlock& block, std::size_t part) {
  return part >= block.fetches.size() && part < first_drain(block)
             ? &block.commands[part - block.fetches.size()]
             : nullptr;
}

const isa::Transfer* transfer_in(const isa::TileBlock& block, std::size_t part) {
  if (part < block.fetches.size()) return &block.fetches[part];
  return part < first_drain(block) ? nullptr : &block.drains[part - first_drain(block)];
}

}  // namespace

Eve::Eve(std::shared_ptr<const isa::Program> program, const Settings& settings, int number)
    : system_(std::move(program), settings, number),
      core_(*system_.program, settings),
      scratch_(*system_.program) {}

void Eve::supply(isa::BufferId id, std::vector<std::uint8_t> contents) {
  system_.machine.supply(program(), id, std::move(contents));
  supplied_.push_back(id);
}

void Eve::take_shared(Eve& holder) {
  system_.take_shared(holder.system_);
  std::swap(probes_, holder.probes_);
}

void Eve::copy_shared(const Eve& holder) {
  system_.copy_shared(holder.system_);
  probes_ = holder.probes_;
}

void Eve::merge_shared(const Eve& other) {
  system_.merge_shared(other.system_);
  probes_.merge(other.probes_, other.system_, other.position_.step);
}

void Eve::drop_shared() {
  system_.drop_shared();
  probes_ = {};
}

void Eve::step(Observers observers) {
  if (core_.busy()) {
    core_.step(system_, observers);
  } else {
    begin(observers);
    if (!core_.busy()) return;
    core_.settle(system_, observers);
  }
  if (!core_.busy()) finish_run();
}

void Eve::advance(Observers observers) {
  if (!core_.busy()) begin(observers);
  if (!core_.busy()) return;
  core_.advance(system_, observers);
  if (!core_.busy()) finish_run();
}

void Eve::hurry(Observers observers) {
  is_hurried_ = observers.empty();
  advance(observers);
  is_hurried_ = false;
  if (system_.log.faulted() && block_ != nullptr && position_.part == 0)
    ping_pong_.unset_first_fetch(system_);
}

bool Eve::waits() const {
  if (system_.cores == 1) return false;
  if (at_end() || has_ended_split_) return true;
  const auto* wait = std::get_if<isa::Wait>(&program().steps[position_.step]);
  return wait != nullptr && wait->unit == isa::Wait::Unit::Cores;
}

bool Eve::will_append_in_turn() const {
  const auto steps = std::span(program().steps).subspan(position_.step);
  const auto barrier = std::ranges::find_if(steps, isa::is_barrier);
  const auto* split = barrier == steps.end() ? nullptr : std::get_if<isa::TileBlock>(&*barrier);
  return split != nullptr && std::ranges::any_of(split->drains, [](const isa::Transfer& drain) {
           return drain.append_count.has_value();
         });
}

void Eve::wait_for_own_work() {
  dma_.run(system_, isa::Wait{isa::Wait::Unit::Dma});
  dma_.run(system_, isa::Wait{isa::Wait::Unit::Vcop});
}

void Eve::pass_wait() {
  has_ended_split_ = false;
  if (!at_end()) move_on();
}

/// Starts the command that it stands before, or does the whole of any other step.
void Eve::begin(Observers observers) {
  renew_scratch();
  if (command() != nullptr) {
    start_command(observers);
    return;
  }
  const isa::Step& step = program().steps[position_.step];
  if (const isa::Transfer* next = transfer()) {
    if (const auto window = ScalarCore::window(scope(), *next)) {
      dma_.run(system_, own_transfer(*next), *window, tile(), observers);
    }
  } else if (const auto* tiles = std::get_if<isa::TileBlock>(&step)) {
    if (begin_block(*tiles)) settle();
    return;
  } else if (const auto* dma = std::get_if<isa::Dma>(&step)) {
    dma_.run(system_, *dma, observers);
  } else if (const auto* wait = std::get_if<isa::Wait>(&step)) {
    wait->unit == isa::Wait::Unit::Cores ? wait_for_own_work() : dma_.run(system_, *wait);
  } else if (const auto* select = std::get_if<isa::SelectCores>(&step)) {
    if (select->only.value_or(system_.core) != system_.core) skip_to_end_core();
  } else if (const auto* change = std::get_if<isa::Switch>(&step)) {
    dma_.run(system_, *change);
  } else if (const auto* assertion = std::get_if<isa::Assertion>(&step)) {
    ScalarCore::check(scope(), *assertion);
  } else {
    system_.machine.memory.set_view(std::get<isa::SetView>(step).view);
  }
  if (!system_.log.faulted()) move_on();
}

/// A block that depends on data runs from a copy, of which each core has one. A warning knows a transfer by
/// its address, so it needs the program's own.
const isa::Transfer& Eve::own_transfer(const isa::Transfer& next) const {
  const auto* tiles = std::get_if<isa::TileBlock>(&program().steps[position_.step]);
  return tiles != nullptr ? *transfer_in(*tiles, position_.part) : next;
}

void Eve::skip_to_end_core() {
  const std::vector<isa::Step>& steps = program().steps;
  while (!std::holds_alternative<isa::SelectCores>(steps[++position_.step])) {
    scratch_.skip(position_.step, supplied_, system_.machine);
    if (std::holds_alternative<isa::Command>(steps[position_.step])) ++commands_before_;
    if (const auto* tiles = std::get_if<isa::TileBlock>(&steps[position_.step])) {
      commands_before_ += tiles->commands.size();
    }
  }
}

void Eve::renew_scratch() {
  const isa::TileBlock* tiles = block_;
  if (position_.repeat != 0 || (tiles != nullptr && position_.part < tiles->fetches.size())) return;
  scratch_.before(position_.step, tiles == nullptr ? 0 : position_.part - tiles->fetches.size() + 1,
                  supplied_, system_.machine);
}

/// The place of command() in Program::commands().
std::size_t Eve::command_number() const {
  return commands_before_ + (block_ != nullptr ? position_.part - block_->fetches.size() : 0);
}

void Eve::start_command(Observers observers) {
  const std::size_t number = command_number();
  if (!is_prepared() && !scalar_core_.prepare(scope(), core_.stats(), number)) return;
  if (scalar_core_.runs(*command()) == 0) {
    finish_command();
    return;
  }
  core_.start(system_, number, position_.repeat, tile(), observers);
  if (core_.busy() && block_ == nullptr) dma_.hazards().note_command(machine().memory, core_.run());
}

void Eve::finish_run() {
  const CommandRun& run = core_.run();
  if (run.exit != isa::ExitScope::Repeat && ++position_.repeat < scalar_core_.runs(*run.command)) return;
  finish_command();
}

void Eve::finish_command() {
  position_.repeat = 0;
  if (block_ == nullptr) ++commands_before_;
  move_on();
}

void Eve::move_on() {
  ++(block_ != nullptr ? position_.part : position_.step);
  settle();
}

/// Passes the commands that this tile skips, and the ends of tiles and of blocks.
void Eve::settle() {
  while (const isa::TileBlock* tiles = block_) {
    const isa::Command* next = command_in(*tiles, position_.part);
    if (position_.part == first_drain(*tiles) && position_.tile < tiles_.end) {
      probes_.record(system_, position_.step, position_.tile);
    }
    if (position_.tile == tiles_.end) {
      end_block(*tiles);
    } else if (position_.part == first_drain(*tiles) + tiles->drains.size()) {
      system_.schedule.end_tile();
      position_.part = 0;
      if (++position_.tile < tiles_.end)
        ping_pong_.begin_tile(system_, position_.tile - tiles_.first, is_hurried_);
    } else if (next != nullptr && next->is_skipped(position_.tile)) {
      ++position_.part;
    } else {
      return;
    }
  }
  if (at_end()) system_.schedule.wait_for_all();
}

bool Eve::begin_block(const isa::TileBlock& tiles) {
  dma_.run(system_, isa::Wait{isa::Wait::Unit::Vcop});
  for (const isa::RegionInfo& memory : isa::regions) {
    if (!dma_.hazards().check_switch(system_, memory.region, tiles.span)) return false;
  }
  const isa::TileBlock* resolved = scalar_core_.resolve(scope(), tiles);
  if (resolved == nullptr || !check_tiles(system_, *resolved) ||
      !probes_.begin_block(system_, position_.step, *resolved)) {
    return false;
  }
  block_ = resolved;
  tiles_ = system_.tiles_of(*resolved);
  position_.tile = tiles_.first;
  system_.schedule.begin_tiles(!system_.settings.single_buffer);
  ping_pong_.begin_block(system_, *resolved, supplied_, is_hurried_);
  ping_pong_.begin_tile(system_, 0, false);
  return true;
}

void Eve::end_block(const isa::TileBlock& tiles) {
  system_.schedule.end_tiles();
  dma_.run(system_, isa::Wait{isa::Wait::Unit::Dma});
  ping_pong_.end_block(system_);
  block_ = nullptr;
  commands_before_ += tiles.commands.size();
  has_ended_split_ = tiles.split && system_.cores > 1;
  position_ = {.step = position_.step + (has_ended_split_ ? 0 : 1)};
}

Tile Eve::tile() const { return {block_, position_.tile}; }

const isa::Command* Eve::command() const {
  if (block_ != nullptr) {
    return command_in(std::get<isa::TileBlock>(program().steps[position_.step]), position_.part);
  }
  return at_end() ? nullptr : std::get_if<isa::Command>(&program().steps[position_.step]);
}

const isa::Statement* Eve::statement() const {
  const CommandRun& run = core_.run();
  return core_.busy() && run.next < run.command->body.size() ? &run.command->body[run.next] : nullptr;
}

const isa::Transfer* Eve::transfer() const {
  const isa::TileBlock* tiles = block_;
  if (tiles == nullptr) {
    return at_end() ? nullptr : std::get_if<isa::Transfer>(&program().steps[position_.step]);
  }
  return transfer_in(*tiles, position_.part);
}

base::Span Eve::span() const {
  if (const isa::Statement* next = statement()) return next->span;
  if (const isa::Command* next = command()) return next->span;
  if (const isa::Transfer* next = transfer()) return next->span;
  return at_end() ? base::Span{} : span_of(program().steps[position_.step]);
}

CommandRun Eve::upcoming_run() const {
  const auto trial = std::make_unique<System>(system_);
  if (!is_prepared()) ScalarCore().prepare({*trial, dma_.hazards(), tile()}, core_.stats(), command_number());
  CommandRun run(*command(), trial->machine.parameters(*command(), position_.repeat));
  run.repeat = position_.repeat;
  run.tile = tile();
  return run;
}

std::int64_t Eve::cycles_so_far() const {
  std::int64_t cycles = core_.busy() && core_.timer() ? core_.timer()->pipeline().totals().cycles : 0;
  for (const CommandStats& stats : core_.stats()) cycles += stats.cycles();
  return cycles;
}

std::int64_t Eve::bytes_apart_from(const Eve& earlier) const {
  return static_cast<std::int64_t>(sizeof *this + core_.stats().size() * sizeof(CommandStats)) +
         system_.schedule.bytes_apart_from(earlier.system_.schedule) + dma_.bytes_apart_from(earlier.dma_);
}

std::int64_t Eve::shared_bytes_apart_from(const Eve& earlier) const {
  auto bytes = static_cast<std::int64_t>(machine().frames.size() * sizeof(PagedBytes));
  for (std::size_t n = 0; n < machine().frames.size(); ++n) {
    bytes += machine().frames[n].bytes_apart_from(earlier.machine().frames[n]);
  }
  return bytes + probes_.bytes_apart_from(earlier.probes_) + system_.log.bytes() +
         system_.claims.bytes_apart_from(earlier.system_.claims);
}

double Eve::progress() const {
  // A tile counts as much as any other step.
  const auto weight = [&](const isa::Step& step) {
    const auto* tiles = std::get_if<isa::TileBlock>(&step);
    if (block_ != nullptr && &step == &program().steps[position_.step]) tiles = block_;
    return tiles != nullptr ? static_cast<double>(system_.tiles_of(*tiles).size()) : 1.0;
  };
  if (at_end()) return 1;
  double done = block_ != nullptr  ? static_cast<double>(position_.tile - tiles_.first)
                : has_ended_split_ ? weight(program().steps[position_.step])
                                   : 0;
  double all = 0;
  for (std::size_t n = 0; n < program().steps.size(); ++n) {
    if (n == position_.step) done += all;
    all += weight(program().steps[n]);
  }
  if (block_ == nullptr && command() != nullptr) {
    const CommandRun& run = core_.run();
    const double part =
        core_.busy() ? static_cast<double>(run.iterations) / static_cast<double>(run.parameters.iterations())
                     : 0;
    done += (position_.repeat + part) / command()->runs;
  }
  return done / std::max(all, 1.0);
}

}  // namespace vcop::emu
