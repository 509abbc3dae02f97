// Where things go in the five memories: buffers in order, then the scratch buffers, then the parameter
// blocks.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "link/unlinked_program.hpp"

namespace vcop::link {

class MemoryLayout {
 public:
  /// `explanation` is a note for a buffer that does not fit, on where its size came from.
  explicit MemoryLayout(UnlinkedProgram& unlinked, std::optional<std::string> explanation = std::nullopt)
      : unlinked_(unlinked), explanation_(std::move(explanation)) {}

  /// Gives the buffer an address: `offset` if there is one, or else the next. It reports a buffer that does
  /// not fit, and leaves it at the start of its memory.
  void place(isa::BufferId id, isa::Region region, std::optional<std::int64_t> offset);
  /// Leaves a scratch buffer at the start of its memory, until the steps are known.
  void postpone(isa::BufferId id, isa::Region region);
  void place_scratch();
  /// Sets the `block` of each command. Throws base::Error if no memory has room.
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
  isa::Buffer& buffer(isa::BufferId id) { return unlinked_.program.buffers[static_cast<std::size_t>(id)]; }
  std::vector<base::Remark> contents_of(isa::Region region);

  UnlinkedProgram& unlinked_;
  std::optional<std::string> explanation_;
  std::array<Memory, isa::region_count> memories_;
  std::size_t postponed_count_ = 0;
};

}  // namespace vcop::link
