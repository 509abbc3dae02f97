// `.tiles` to `.endtiles`. A tile fetches, computes and drains, in that order, so lines in another order are
// accepted only where that changes nothing.
#pragma once

#include <cstdint>
#include <optional>

#include "asm/statements/operands.hpp"
#include "link/memory_layout.hpp"

namespace vcop::assembler {

class TileReader {
 public:
  TileReader(const link::MemoryLayout& layout, Context& context) : layout_(layout), context_(context) {}

  /// The open block, or null.
  const isa::TileBlock* block() const { return block_ ? &*block_ : nullptr; }

  void open(Operands& operands);
  void add(isa::Transfer transfer);
  void add(isa::Command command);
  void add(isa::Assertion assertion) { block_->assertions.push_back(std::move(assertion)); }
  isa::TileBlock close();

 private:
  /// Whether two buffers may have bytes in common. An access that names no buffer may be anywhere.
  bool may_meet(std::optional<isa::BufferId> a, isa::BufferId b) const;
  void check_fetch(const isa::Transfer& fetch) const;
  void check_stores(const isa::Command& command) const;

  const link::MemoryLayout& layout_;
  Context& context_;
  std::optional<isa::TileBlock> block_;
  std::int64_t tiles_ = 0;  ///< in the whole program
};

}  // namespace vcop::assembler
