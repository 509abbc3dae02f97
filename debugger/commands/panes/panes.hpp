#pragma once

// Each pane turns a session into lines of text that fit a size. The screen lays them out, and `info` prints
// them.

#include <string>

#include "debugger/commands/panes/activity.hpp"
#include "debugger/commands/styled_line.hpp"
#include "debugger/commands/view_options.hpp"
#include "debugger/core/session.hpp"

namespace vcop::debugger {

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
};

/// What a terminal can draw a picture with.
enum class Palette : std::uint8_t { Ascii, Blocks, Colours };

/// All that the panes draw from. It lasts until the session next moves.
struct PaneContext {
  const Session& session;
  const ViewOptions& options;
  Palette palette = Palette::Ascii;
  StateView view = session.view();
  MemoryActivity activity{session};

  const isa::Program& program() const { return session.program(); }
};

struct Pane {
  std::string title;
  StyledLines lines;     ///< no more than the size has rows; they may be too wide
  std::string remark{};  ///< goes beside the title
};

Pane source_pane(const PaneContext& context, Size size);
Pane loops_pane(const PaneContext& context, Size size);
Pane generators_pane(const PaneContext& context, Size size);
Pane lanes_pane(const PaneContext& context, Size size);
Pane parameters_pane(const PaneContext& context, Size size);
Pane pipeline_pane(const PaneContext& context, Size size);
Pane tile_pane(const PaneContext& context, Size size);

Pane grid_pane(const PaneContext& context, Size size, isa::BufferId id);
Pane picture_pane(const PaneContext& context, Size size, isa::BufferId id);
Pane bars_pane(const PaneContext& context, Size size, isa::BufferId id);
/// One of those three, as the options say.
Pane buffer_pane(const PaneContext& context, Size size, isa::BufferId id);
/// The chosen buffer; or else the last that was read and the last that was written, the more recent first.
std::vector<isa::BufferId> shown_buffers(const PaneContext& context);

/// The line that the source pane centres on: the cursor's, or else the present one.
FileLine source_focus(const Session& session, const ViewOptions& options);
/// "y 2/9, x 0/5"
std::string tile_counters(const emu::Tile& tile);

}  // namespace vcop::debugger
