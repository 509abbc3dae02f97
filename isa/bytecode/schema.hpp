// What the sections hold, in order. One description both writes and reads them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "isa/bytecode/stream.hpp"
#include "isa/kernel.hpp"
#include "isa/program.hpp"

namespace vcop::isa::bytecode {

/// What is written. Every earlier version is read too.
inline constexpr std::uint32_t format_version = 2;

inline constexpr std::array<std::string_view, 7> section_tags{"BUFS", "STEP", "CODE", "PARM",
                                                              "TILE", "TEXT", "SMAP"};

/// In the order of the tags.
template <class Stream>
using Sections = std::array<Stream, section_tags.size()>;

void write_sections(const Program& program, Sections<Writer>& sections);
void write_sections(const KernelLibrary& library, Sections<Writer>& sections);
/// Each enumeration of the result holds one of its values, and each span can be followed. The rest is for
/// check().
void read_sections(Sections<Reader>& sections, std::uint32_t version, Program& program);
void read_sections(Sections<Reader>& sections, std::uint32_t version, KernelLibrary& library);

}  // namespace vcop::isa::bytecode
