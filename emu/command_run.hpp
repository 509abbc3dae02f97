// The loop counters, generators and parameters of the command that is running.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "isa/program.hpp"

namespace vcop::emu {

/// The tile that a command or a transfer works for. `block` is null outside `.tiles`.
struct Tile {
  const isa::TileBlock* block = nullptr;
  std::size_t number = 0;

  /// The number, or -1 outside `.tiles`.
  std::int64_t index() const { return block == nullptr ? -1 : static_cast<std::int64_t>(number); }
  bool operator==(const Tile&) const = default;
};

/// The state of one run of a command: all that is reset when a command, or a repeat of it, starts.
struct CommandRun {
  const isa::Command* command = nullptr;
  int repeat = 0;
  Tile tile;
  isa::Parameters parameters;
  isa::Increments increments{};

  std::array<std::int32_t, isa::loop_count> counters{};
  std::array<isa::Address, isa::agen_count> agens{};
  /// Bit n is set if the last step added something other than 0 to An. All are set in the first iteration.
  std::uint8_t moved = 0xFF;
  /// For each COLLAT or EXP, by its place in the body: the bytes that its pointer has moved.
  std::array<isa::Address, isa::max_body> pointers{};
  std::size_t next = 0;                ///< the place in the body of the instruction to execute
  std::uint64_t iterations = 0;        ///< that are complete
  std::uint64_t allowance = 0;         ///< the most iterations that the run's limit leaves for it
  std::optional<isa::ExitScope> exit;  ///< what VEXITNZ has asked for
  bool done = true;
  /// Whether a store or an index outside its buffer only warns, as a load does.
  bool may_pass_bounds = false;

  CommandRun() = default;
  CommandRun(const isa::Command& to_run, const isa::Parameters& block)
      : command(&to_run), parameters(block), increments(isa::increments(to_run, block)), done(false) {}

  bool at_end(int loop) const { return counters[loop] >= parameters.trips(loop) - 1; }
  bool holds(isa::Condition when) const;
  /// The counters, outermost first, as the source names them: I0 to I4, or the loops that a kernel has.
  std::vector<std::pair<std::string, std::int32_t>> named_counters() const;
  /// Whether an instruction does anything in this iteration. A VAGEN never does.
  bool happens(const isa::Instruction& instruction) const {
    if (const auto* init = std::get_if<isa::Init>(&instruction)) return holds(init->when);
    if (const auto* load = std::get_if<isa::Load>(&instruction)) return (moved >> load->agen.number & 1) != 0;
    if (const auto* store = std::get_if<isa::Store>(&instruction)) return holds(store->when);
    return !std::holds_alternative<isa::Agen>(instruction);
  }
  /// Completes an iteration: steps the counters and the generators or, after the last, leaves them and is
  /// done.
  void end_iteration();

  bool operator==(const CommandRun&) const = default;
};

}  // namespace vcop::emu
