#pragma once

// Where things go in the five memories: buffers in order, then the scratch buffers, then the parameter
// blocks.

#include <array>
#include <cstdint>
#include <vector>

#include "asm/context.hpp"

namespace vcop::assembler {

class Layout {
 public:
  explicit Layout(Context& context) : context_(context) {}

  /// Gives the buffer an address: `offset` if there is one, or else the next. It reports a buffer that does
  /// not fit, and leaves it at the start of its memory.
  void place(isa::BufferId id, isa::Region region, std::optional<std::int64_t> offset);
  /// Leaves a scratch buffer at the start of its memory, until the steps are known.
  void postpone(isa::BufferId id, isa::Region region);
  void place_scratch();
  /// Sets the `block` of each command. Throws an Error if no memory has room.
  void place_blocks(const std::vector<isa::Command*>& commands, bool must_be_in_wbuf);

  bool is_postponed(isa::BufferId id) const;
  bool overflowed() const;

 private:
  struct Memory {
    std::int64_t top = 0;  ///< just past the highest byte reserved
    std::vector<isa::BufferId> buffers;
    std::vector<isa::BufferId> postponed;
    bool overflowed = false;
  };

  Memory& memory(isa::Region region) { return memories_[static_cast<int>(region)]; }
  isa::Buffer& buffer(isa::BufferId id) { return context_.program.buffers[static_cast<std::size_t>(id)]; }
  std::vector<Remark> contents_of(isa::Region region);

  Context& context_;
  std::array<Memory, isa::region_count> memories_;
  std::size_t postponed_count_ = 0;
};

}  // namespace vcop::assembler
