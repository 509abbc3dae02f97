#pragma once

// Which pane goes where.

#include <vector>

#include "debugger/tui/canvas.hpp"

namespace vcop::debugger {

/// Fills an area with as many panes as it can hold well. The rest share one place, as tabs. The row under
/// the area gets a rule, which says what the present instruction does. The arrangement is the one for the
/// `usual` size, so that it holds while output borrows a few rows.
void draw_panes(Canvas& canvas, Rect area, Size usual, const PaneContext& context);

/// The panes that Tab goes through, in an area of that size. None if all are in view.
std::vector<PaneKind> tabs_for(Size size, const PaneContext& context);

/// "─ Title ─ remark ───"
StyledLine rule(const StyledLine& title, std::string_view remark, int width);

}  // namespace vcop::debugger
