#include "debugger/core/state_view.hpp"

namespace vcop::debugger {
namespace {

/// The block as it lies in memory, since an earlier command may have patched it, with the tile's own values.
emu::CommandRun run_about_to_start(const emu::Sequencer& sequencer) {
  const isa::Command& command = *sequencer.command();
  const emu::Machine& machine = sequencer.machine();
  const int repeat = sequencer.position().repeat;
  const auto byte = [&](int n) {
    return machine.memory.bytes()[machine.physical_of(command.block_address(repeat) + n)];
  };

  std::vector<std::uint16_t> block(command.block_size());
  for (int n = 0; n < command.block_size(); ++n) block[n] = byte(2 * n) | byte(2 * n + 1) << 8;
  for (const isa::Column& column : command.columns) {
    if (static_cast<int>(column.slot) / command.block_size() != repeat) continue;
    block[column.slot % block.size()] = column.values[sequencer.tile().number];
  }
  emu::CommandRun run(command, isa::Parameters::from_block(block));
  run.repeat = repeat;
  run.tile = sequencer.tile();
  return run;
}

}  // namespace

StateView::StateView(const State& state, const State& earlier) : state_(&state), place_(&earlier) {
  if (!earlier.running() && position().command() != nullptr)
    starting_ = run_about_to_start(earlier.sequencer());
}

std::int64_t StateView::cycles() const {
  const emu::Sequencer& sequencer = state_->sequencer();
  if (state_->ended()) return sequencer.totals().cycles;
  std::int64_t cycles = 0;
  for (const emu::CommandStats& stats : sequencer.core().stats()) cycles += stats.cycles();
  if (state_->running() && sequencer.core().timer()) {
    cycles += sequencer.core().timer()->pipeline().totals().cycles;
  }
  return cycles;
}

}  // namespace vcop::debugger
