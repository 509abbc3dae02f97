// What a program gives each of several cores to do.
#pragma once

#include <cstddef>

#include "isa/program.hpp"

namespace vcop::isa {

/// The tiles [first, end).
struct TileRange {
  std::size_t first = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - first; }
  bool contains(std::size_t tile) const { return tile >= first && tile < end; }
};

/// What SPLIT deals to one of `cores`. The runs are in the order of the cores, and the first ones are a tile
/// longer than the rest if the tiles do not divide evenly.
TileRange run_of_tiles(std::size_t tiles, int core, int cores);
/// The tiles of a block that a core does: its run, or all of them.
TileRange tiles_of(const TileBlock& block, int core, int cores);

/// Whether the cores wait for one another at the end of a step: a WAIT CORES, or a SPLIT block.
bool is_barrier(const Step& step);

/// Whether a formula that the program leaves to the scalar core reads CORE.
bool reads_core(const Program& program);

/// Program::cores; or 1 if the program has no SPLIT, CORE or `.core`, since the cores would all do the same.
int running_cores(const Program& program);

}  // namespace vcop::isa
