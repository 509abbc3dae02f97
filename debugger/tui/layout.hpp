#pragma once

// Which pane goes where.

#include <vector>

#include "debugger/tui/canvas.hpp"

namespace vcop::debugger {

/// Fills an area with as many panes as it can hold well. The rest share one place, as tabs. The row under
/// the area gets a rule, which says what the present instruction does. The plan is the one for the `usual`
/// size, so that it holds while output borrows a few rows.
void draw_panes(Canvas& canvas, Rect area, Size usual, const Sight& sight);

/// The panels that Tab goes through, in an area of that size. None if all are in view.
std::vector<Panel> tabs_for(Size size, const Sight& sight);

/// "─ Title ─ remark ───"
Line rule(const Line& title, std::string_view remark, int width);

}  // namespace vcop::debugger
