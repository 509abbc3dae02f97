// The state of a run that outlasts any one command or transfer.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "emu/dma/schedule.hpp"
#include "emu/log.hpp"
#include "emu/machine.hpp"
#include "emu/settings.hpp"

namespace vcop::emu {

/// What the core and the DMA controller share.
struct System {
  std::shared_ptr<const isa::Program> program;
  Settings settings;
  Machine machine;
  Log log;
  Schedule schedule;
  std::uint64_t allowance;  ///< the iterations and DMA rows that the limit still allows

  System(std::shared_ptr<const isa::Program> to_run, const Settings& chosen);

  /// Returns false, so that a check can end with `return fault(...)`.
  bool fault(std::string_view name, base::Span span, std::string message, std::vector<base::Note> notes = {});
  /// Faults with `iteration-limit`. `what` is such as "this command needs 5000 iterations".
  bool refuse(base::Span span, const std::string& what);
};

}  // namespace vcop::emu
