#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "debugger/core/breakpoint_location.hpp"
#include "isa/buffer.hpp"

namespace vcop::debugger {

enum class Radix : std::uint8_t { Signed, Unsigned, Hex, Binary };
enum class Drawing : std::uint8_t { Grid, Picture, Bars };
/// The panes that share a place when the screen is small.
enum class Panel : std::uint8_t { Lanes, Memory, Parameters, Pipeline, Tile, Source };

inline constexpr auto radix_names = std::to_array<std::string_view>({"signed", "unsigned", "hex"});
inline constexpr auto drawing_names = std::to_array<std::string_view>({"grid", "picture", "bars"});
inline constexpr auto panel_names =
    std::to_array<std::string_view>({"lanes", "memory", "parameters", "pipeline", "tile", "source"});

/// What the user has asked to see. It says nothing of where, or how large.
struct Display {
  Radix radix = Radix::Signed;
  Drawing drawing = Drawing::Grid;
  Panel panel = Panel::Lanes;
  bool zoomed = false;                  ///< whether the panel is all that is shown
  std::optional<isa::BufferId> buffer;  ///< none follows the accesses
  /// These two leave the present access and instruction, until the run next moves.
  std::optional<std::int64_t> element;
  std::optional<SourceLine> cursor;
};

/// Unsigned, hex and binary show the low `bits` bits. Hex and binary have no prefix.
std::string format_number(std::int64_t value, Radix radix, int bits);
/// "7", "0x7", "{1, 2}" or "{{1, 2}, {3, 4}}". It ends in "..." if there are fewer values than the shape
/// holds.
std::string format_values(std::span<const std::int64_t> values, const base::Shape& shape, Radix radix,
                          int bits);
/// "u8 [64, 64]"
std::string format_type(const isa::Buffer& buffer);

}  // namespace vcop::debugger
