// When each buffer holds live data, which lets scratch buffers share memory.
#pragma once

#include <optional>
#include <vector>

#include "isa/program.hpp"

namespace vcop::isa {

/// From the first use of a buffer to its last. Each step is one moment, except a tile block, which has one
/// for its fetches, one for each command and one for its drains.
struct Lifetime {
  int first = 0;
  int last = 0;

  constexpr bool overlaps(const Lifetime& other) const { return first <= other.last && other.first <= last; }
};

/// For each buffer; none if no step uses it. A buffer in WBUF lives through the whole of a tile block that
/// uses it, and one that a DMA uses lives until the wait for that DMA. An input, or one with contents, lives
/// from the start, and a result to the end. Of addresses, it needs only which memory each is in.
std::vector<std::optional<Lifetime>> lifetimes(const Program& program);

}  // namespace vcop::isa
