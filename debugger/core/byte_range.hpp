#pragma once

// Buffers, accesses and transfers as ranges of bytes, so that one can be tested against another.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "emu/dma/byte_set.hpp"

namespace vcop::debugger {

/// Consecutive bytes of a frame, or of the local memories. There the offsets are physical addresses, which
/// tell the two copies of an IBUF apart.
struct ByteRange {
  int space = emu::Rows::local;
  std::int64_t offset = 0;
  std::int64_t length = 0;

  bool empty() const { return length <= 0; }
  std::int64_t end() const { return offset + length; }
  ByteRange operator&(const ByteRange& other) const {
    const std::int64_t first = std::max(offset, other.offset);
    return {space, first, space == other.space ? std::min(end(), other.end()) - first : 0};
  }
};

/// A whole buffer, in the copy that VCOP reaches now.
ByteRange bytes_of(const isa::Program& program, const emu::Machine& machine, isa::BufferId id);
/// One element, by its flat index.
ByteRange bytes_of(const isa::Program& program, const emu::Machine& machine, isa::BufferId id,
                   std::int64_t index);
/// An enabled element of an access.
ByteRange bytes_of(const emu::Machine& machine, const emu::Access& access, int element);

/// The same bytes in the A copy, if they are in the B copy of an IBUF; or else themselves.
ByteRange in_a_copy(ByteRange bytes);

/// Whether anything has set the first byte. Frames keep no such record, and count as set.
bool is_set(const emu::Machine& machine, const ByteRange& bytes);

/// Bit n says whether anything has set byte n of a few.
unsigned set_bytes_of(const emu::Machine& machine, const ByteRange& bytes);

/// "dst[3, 5]"
std::string element_name(const isa::Buffer& buffer, std::int64_t index);

}  // namespace vcop::debugger
