// `block-overwritten`: stores that land in a parameter block by accident.
#pragma once

#include <memory>
#include <vector>

#include "emu/context.hpp"

namespace vcop::emu {

/// Knows where a program's parameter blocks lie. Copies share that.
class BlockGuard {
 public:
  /// Checks a store, before it changes memory.
  void check(const Context& context, const isa::Statement& statement, const Access& access);

 private:
  /// The blocks of all the runs of one command.
  struct Blocks {
    PhysicalAddress first = 0;
    PhysicalAddress end = 0;
    const isa::Command* command = nullptr;
  };

  static std::vector<Blocks> list_blocks(const isa::Program& program);
  /// The blocks that an address reaches now; or null.
  const Blocks* blocks_at(const Memory& memory, isa::Address address) const;
  bool is_patch(const Context& context, const isa::Statement& statement) const;

  std::shared_ptr<const std::vector<Blocks>> blocks_;  ///< in the order of memory; listed when first needed
};

}  // namespace vcop::emu
