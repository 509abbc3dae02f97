// What the assembler refuses, so that no source can hold it up or exhaust the host's memory.
#pragma once

#include <cstddef>
#include <cstdint>

namespace vcop::assembler {

inline constexpr std::size_t max_source_bytes = std::size_t{16} << 20;
inline constexpr std::size_t max_line_bytes = std::size_t{64} << 10;
inline constexpr std::int64_t max_lines = 1'000'000;
inline constexpr std::int64_t max_turns = 1'000'000;
inline constexpr int max_nesting = 64;
inline constexpr std::size_t max_files = 4096;
inline constexpr std::size_t max_macro_parameters = 256;
inline constexpr std::size_t max_buffers = 65'536;
inline constexpr std::size_t max_tile_transfers = 4096;
}  // namespace vcop::assembler
