// What the scalar core works out from data: a program's late formulas.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "emu/core.hpp"
#include "emu/dma/hazards.hpp"
#include "emu/system.hpp"

namespace vcop::emu {

/// A formula that fails is a fault, whose notes name the elements that it read. A function then returns false
/// or nothing.
class ScalarCore {
 public:
  /// Where formulas are evaluated.
  struct Scope {
    System& system;
    const Hazards& hazards;
    Tile tile{};
  };

  /// Writes what varies in the blocks of a command, and of those that continue its call. `number` is its
  /// place in `commands`, which are all the program's.
  bool prepare(const Scope& scope, std::span<const CommandStats> commands, std::size_t number);
  /// How many runs a prepared command has.
  int runs(const isa::Command& command) const;

  static bool check(const Scope& scope, const isa::Assertion& assertion);
  static std::optional<isa::Window> window(const Scope& scope, const isa::Transfer& transfer);

  /// A block with its counts and its transfers' tables worked out: itself, if none depends on data. No tile
  /// may drain what a formula reads, so all of this can be done before the first.
  const isa::TileBlock* resolve(const Scope& scope, const isa::TileBlock& block);

 private:
  std::map<const isa::Command*, int> late_runs_;
  /// Kept for the whole run, since claims and runs point to their tiles' block.
  std::vector<std::shared_ptr<const isa::TileBlock>> resolved_;
};

}  // namespace vcop::emu
