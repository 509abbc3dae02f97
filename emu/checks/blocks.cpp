#include "emu/checks/blocks.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include <fmt/format.h>

namespace vcop::emu {

std::vector<BlockGuard::Blocks> BlockGuard::list_blocks(const isa::Program& program) {
  std::vector<Blocks> list;
  for (const isa::Command* command : program.commands()) {
    const PhysicalAddress first = Memory::flat_physical(command->block);
    list.push_back({first, first + 2 * command->block_size() * command->runs, command});
  }
  std::ranges::sort(list, {}, &Blocks::first);
  return list;
}

const BlockGuard::Blocks* BlockGuard::blocks_at(const Memory& memory, isa::Address address,
                                                isa::Address bytes) const {
  const std::optional<PhysicalAddress> physical = memory.locate(address);
  if (!physical) return nullptr;
  const auto found = std::ranges::upper_bound(*blocks_, *physical, {}, &Blocks::end);
  return found != blocks_->end() && found->first < *physical + bytes ? &*found : nullptr;
}

/// Whether a store is meant for a block. One whose base is as it was assembled is, if that base names a
/// label. A base that was itself patched, or that a kernel was given, has no text to go by, so it must point
/// into a block.
bool BlockGuard::is_patch(const Context& context, const isa::Statement& statement) const {
  const CommandRun& run = context.run;
  const isa::PReg p = isa::memory_operand(statement.instruction)->base;
  const std::uint32_t word = run.parameters.pair(p);
  const bool as_assembled = word == run.command->initial_parameters(run.repeat, run.tile.number).pair(p);
  if (as_assembled && statement.base_names_label) return true;
  return (!as_assembled || run.command->origin) &&
         blocks_at(context.machine.memory, isa::Base::decode(word).address) != nullptr;
}

bool BlockGuard::guards_against(const Context& context, const isa::Statement& statement) {
  // A store that belongs to a buffer faults before it can leave it.
  if (statement.buffer || !context.log.wants(statement, base::Warning::BlockOverwritten)) return false;
  if (!blocks_) blocks_ = std::make_shared<const std::vector<Blocks>>(list_blocks(context.program));
  return true;
}

bool BlockGuard::may_warn(const Context& context, const isa::Statement& statement, isa::Address first,
                          isa::Address last) {
  if (!guards_against(context, statement)) return false;
  for (const isa::RegionInfo& region : isa::regions) {
    for (isa::Address page = region.start; page < region.start + region.size; page += Memory::page_bytes) {
      const isa::Address start = std::max(first, page);
      const isa::Address bytes = std::min(last, page + Memory::page_bytes - 1) + 1 - start;
      if (bytes > 0 && blocks_at(context.machine.memory, start, bytes) != nullptr) {
        return !is_patch(context, statement);
      }
    }
  }
  return false;
}

void BlockGuard::check(const Context& context, const isa::Statement& statement, const Access& access) {
  if (!guards_against(context, statement)) return;
  const Memory& memory = context.machine.memory;
  for (int element = 0; element < Access::max_elements; ++element) {
    for (int byte = 0; access.is_enabled(element) && byte < size_of(access.type); ++byte) {
      const isa::Address address = access.addresses[element] + byte;
      const Blocks* hit = blocks_at(memory, address);
      if (hit == nullptr) continue;
      if (is_patch(context, statement)) return;
      const isa::Command& victim = *hit->command;
      const int parameter = (*memory.locate(address) - hit->first) / 2 % victim.block_size();
      const std::string whose = victim.label.empty() ? fmt::format("the command on line {}", victim.span.line)
                                                     : fmt::format("'{}'", victim.label);
      return context.warn(statement, base::Warning::BlockOverwritten,
                          fmt::format("this store overwrites P{} in the parameter block of {}",
                                      isa::first_block_parameter + parameter, whose),
                          {.lane = element % isa::lane_count,
                           .address = address,
                           .hint = "if it has run out of a buffer, make that longer; to patch a block, name "
                                   "it as label.Pn or label.pblock"});
    }
  }
}

}  // namespace vcop::emu
