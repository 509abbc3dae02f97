#pragma once

// What the sections of version 1 hold, in order. One description both writes and reads them.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "isa/bytecode/stream.hpp"
#include "isa/program.hpp"

namespace vcop::isa::bytecode {

inline constexpr std::array<std::string_view, 7> section_tags{"BUFS", "STEP", "CODE", "PARM",
                                                              "TILE", "TEXT", "SMAP"};

/// In the order of the tags.
template <class Stream>
using Sections = std::array<Stream, section_tags.size()>;

void write_sections(const Program& program, Sections<Writer>& sections);
/// Each enumeration of the result holds one of its values, and each span can be followed. The rest is for
/// check().
Program read_sections(Sections<Reader>& sections);

}  // namespace vcop::isa::bytecode
