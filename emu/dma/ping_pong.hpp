// Double buffering in tile blocks.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "emu/system.hpp"

namespace vcop::emu {

/// What a tile block does to IBUFL and IBUFH: it hands each tile one copy of them, and leaves their buffers
/// unset, apart from those with contents that nothing writes.
class PingPong {
 public:
  /// `supplied` are the buffers that the caller has filled. If nobody will look before the block's end,
  /// `is_hurried` lets it do without marks: see Memory::keep_ibuf_marks().
  void begin_block(System& system, const isa::TileBlock& block, const std::vector<isa::BufferId>& supplied,
                   bool is_hurried);
  /// If nobody will look before the first FETCH, `is_hurried` saves unsetting a buffer which that fills
  /// whole.
  void begin_tile(System& system, std::size_t tile, bool is_hurried) const;
  /// Makes up for that, if the FETCH has not happened after all.
  void unset_first_fetch(System& system) const;
  void end_block(System& system) const;

 private:
  struct Image;
  std::shared_ptr<const Image> image_;
  const isa::Buffer* refilled_ = nullptr;  ///< by the first FETCH of every tile
};

}  // namespace vcop::emu
