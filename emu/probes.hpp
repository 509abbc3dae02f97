// Probes: what each tile's commands leave in a buffer, which is otherwise lost when the tile ends.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "emu/command_run.hpp"
#include "emu/paged_bytes.hpp"
#include "emu/system.hpp"

namespace vcop::emu {

struct Probe {
  isa::BufferId buffer{};
  std::size_t step = 0;  ///< of the block that it watches
  /// The block's counts, and then the buffer's saved shape. Until the block begins, there are no tiles.
  base::Shape shape{};
  PagedBytes bytes{};
  /// The first core to begin the block. Unless the block is SPLIT, the probe is of this one's tiles.
  std::optional<int> core{};
};

/// The block that a probe of the buffer watches: the last that writes it, or else the last that reads it.
std::optional<std::size_t> probed_step(const isa::Program& program, isa::BufferId buffer);

base::Shape probe_shape(const isa::TileBlock& block, const isa::Buffer& buffer);

class Probes {
 public:
  /// The buffer has a probed_step().
  void add(const isa::Program& program, isa::BufferId buffer);
  const Probe* find(isa::BufferId buffer) const;

  /// Faults and returns false if the block has too many tiles to keep.
  bool begin_block(System& system, std::size_t step, const isa::TileBlock& block);
  /// After a tile's last command.
  void record(const System& system, std::size_t step, std::size_t tile);
  /// Adds what the later core `owner` has recorded in a copy of its own. It now waits at `step`.
  void merge(const Probes& other, const System& owner, std::size_t step);

  std::int64_t bytes_apart_from(const Probes& earlier) const;

 private:
  std::vector<Probe> probes_;
};

}  // namespace vcop::emu
