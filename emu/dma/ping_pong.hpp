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
  /// `supplied` are the buffers that the caller has filled.
  void begin_block(System& system, const std::vector<isa::BufferId>& supplied);
  void begin_tile(System& system, std::size_t tile) const;
  void end_block(System& system) const;

 private:
  struct Image;
  std::shared_ptr<const Image> image_;
};

}  // namespace vcop::emu
