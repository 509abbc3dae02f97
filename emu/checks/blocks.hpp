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
  /// Whether check() could warn in this run, of a store that stays within the addresses `first` to `last`.
  bool may_warn(const Context& context, const isa::Statement& statement, isa::Address first,
                isa::Address last);

 private:
  /// The blocks of all the runs of one command.
  struct Blocks {
    PhysicalAddress first = 0;
    PhysicalAddress end = 0;
    const isa::Command* command = nullptr;
  };

  static std::vector<Blocks> list_blocks(const isa::Program& program);
  /// Whether a store can warn at all. If so, the blocks have been listed.
  bool guards_against(const Context& context, const isa::Statement& statement);
  /// The first blocks that some bytes of one page reach now; or null.
  const Blocks* blocks_at(const Memory& memory, isa::Address address, isa::Address bytes = 1) const;
  bool is_patch(const Context& context, const isa::Statement& statement) const;

  std::shared_ptr<const std::vector<Blocks>> blocks_;  ///< in the order of memory; listed when first needed
};

}  // namespace vcop::emu
