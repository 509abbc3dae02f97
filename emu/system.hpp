// The state of a run that outlasts any one command or transfer.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "emu/cores/claims.hpp"
#include "emu/dma/schedule.hpp"
#include "emu/log.hpp"
#include "emu/machine.hpp"
#include "emu/settings.hpp"
#include "isa/cores.hpp"

namespace vcop::emu {

/// What one core's VCOP and DMA controller work on. The frames of `machine`, `claims` and `log` are common to
/// all the cores, and are empty in each but the one that holds them.
struct System {
  std::shared_ptr<const isa::Program> program;
  Settings settings;
  int core;   ///< CORE
  int cores;  ///< how many run
  Machine machine;
  Claims claims;
  Log log;
  Schedule schedule;
  std::uint64_t allowance;  ///< the iterations and DMA rows that the limit still allows

  System(std::shared_ptr<const isa::Program> to_run, const Settings& chosen, int number = 0);

  // See Eve.
  void take_shared(System& holder);
  void copy_shared(const System& holder);
  void merge_shared(const System& other);
  void drop_shared();

  /// Those that this core does.
  isa::TileRange tiles_of(const isa::TileBlock& block) const { return isa::tiles_of(block, core, cores); }
  /// Notes that this core uses bytes of a frame. Faults and returns false if that races with another.
  bool claim(Claim::Use use, const Rows& rows, base::Span span, Tile tile);

  /// Returns false, so that a check can end with `return fault(...)`.
  bool fault(std::string_view name, base::Span span, std::string message, std::vector<base::Note> notes = {});
  /// Faults with `iteration-limit`. `what` is such as "this command needs 5000 iterations".
  bool refuse(base::Span span, const std::string& what);
};

}  // namespace vcop::emu
