// How the user wants values and panes shown, and numbers as text.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/table.hpp"
#include "base/words.hpp"
#include "debugger/core/breakpoint_location.hpp"
#include "isa/buffer.hpp"

namespace vcop::debugger {

enum class Radix : std::uint8_t { Signed, Unsigned, Hex, Binary };
enum class BufferStyle : std::uint8_t { Grid, Picture, Bars };
/// The panes that share a place when the screen is small.
enum class PaneKind : std::uint8_t { Lanes, Memory, Parameters, Pipeline, Tile, Source };

/// A row of a table of the words that a command chooses from.
template <class Id>
struct Choice {
  Id id;
  std::string_view name;
};

inline constexpr auto radixes = base::table<Choice<Radix>>(
    {{Radix::Signed, "signed"}, {Radix::Unsigned, "unsigned"}, {Radix::Hex, "hex"}});
inline constexpr auto buffer_styles = base::table<Choice<BufferStyle>>(
    {{BufferStyle::Grid, "grid"}, {BufferStyle::Picture, "picture"}, {BufferStyle::Bars, "bars"}});
inline constexpr auto pane_kinds = base::table<Choice<PaneKind>>({
    {PaneKind::Lanes, "lanes"},
    {PaneKind::Memory, "memory"},
    {PaneKind::Parameters, "parameters"},
    {PaneKind::Pipeline, "pipeline"},
    {PaneKind::Tile, "tile"},
    {PaneKind::Source, "source"},
});

/// The names in a table of choices.
template <class Rows>
std::vector<std::string> names_of(const Rows& rows) {
  return base::names_in(rows, &Rows::value_type::name);
}

/// What the user has asked to see. It says nothing of where, or how large.
struct ViewOptions {
  Radix radix = Radix::Signed;
  BufferStyle buffer_style = BufferStyle::Grid;
  PaneKind pane_kind = PaneKind::Lanes;
  bool zoomed = false;                  ///< whether that pane is all that is shown
  std::optional<isa::BufferId> buffer;  ///< none follows the accesses
  /// What the memory and source panes show instead of the present access and line, until the run next moves.
  std::optional<std::int64_t> element;
  std::optional<FileLine> cursor;
  std::size_t frame = 0;  ///< the macro call that `up` has chosen; 0 for the line itself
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
