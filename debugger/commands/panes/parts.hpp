#pragma once

// What several panes are built from.

#include <cstdint>
#include <string_view>

#include "debugger/commands/panes/panes.hpp"

namespace vcop::debugger {

StyledLine progress_bar(std::int64_t done, std::int64_t total, int width);
StyledLine right_aligned(std::string_view text, int width, CellStyle style = {});
/// A pane with nothing to show says why.
Pane empty_pane(std::string title, std::string_view why);

/// The first of `shown` items out of `total`, so that `focus` is among them. The window moves in jumps, to
/// keep the text still while the focus moves within it.
std::int64_t window_start(std::int64_t focus, std::int64_t shown, std::int64_t total);

/// The rows in as many columns of at least `least_width` as it takes and as fit. If some must be left out,
/// the row `focus` is not, and the pane's remark says so.
void flow(Pane& pane, StyledLines rows, Size size, int least_width, int focus = 0);

}  // namespace vcop::debugger
