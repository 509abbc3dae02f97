// What an engine works on while it runs a command, and how it reports from there.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "emu/log.hpp"
#include "emu/observer.hpp"

namespace vcop::emu {

class AccessTimer;

/// What a diagnostic adds to the loop counters.
struct Detail {
  std::optional<int> lane{};
  std::optional<isa::Address> address{};
  std::string hint{};  ///< a last note: the fix, or the reason
};

inline Detail detail_of(const Access& access, int element, std::string hint) {
  return {element % isa::lane_count, access.addresses[element], std::move(hint)};
}

/// All that an engine works on while it runs a command.
struct Context {
  const isa::Program& program;
  Machine& machine;
  CommandRun& run;
  Log& log;
  AccessTimer* timer = nullptr;  ///< null with timing off
  Observers observers{};
  bool checks = false;  ///< Settings::check

  void warn(const isa::Statement& statement, base::Warning warning, std::string message,
            const Detail& detail) const;
  void fault(const isa::Statement& statement, std::string_view name, std::string message,
             const Detail& detail = {}) const;
  /// For a run that has used up its allowance, and is not done.
  void fault_iteration_limit() const;
};

/// "in the tile y = 2, x = 0", if there is a tile.
std::vector<base::Note> tile_notes(const Tile& tile);

}  // namespace vcop::emu
