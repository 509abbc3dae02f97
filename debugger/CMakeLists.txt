vcop_library(debugger
  core/breakpoint_checker.cpp
  core/breakpoint_location.cpp
  core/byte_range.cpp
  core/edit.cpp
  core/event_log.cpp
  core/expression.cpp
  core/expression_binder.cpp
  core/history.cpp
  core/lane_sources.cpp
  core/names.cpp
  core/parameter_sources.cpp
  core/provenance.cpp
  core/session.cpp
  core/slice.cpp
  core/source_frames.cpp
  core/state.cpp
  core/timetable.cpp
  core/written_places.cpp
  commands/announce.cpp
  commands/breakpoints.cpp
  commands/complete.cpp
  commands/data.cpp
  commands/debugger.cpp
  commands/execution.cpp
  commands/frames.cpp
  commands/help.cpp
  commands/help_pages.cpp
  commands/info.cpp
  commands/origins.cpp
  commands/parse.cpp
  commands/styled_line.cpp
  commands/table.cpp
  commands/value_tree.cpp
  commands/view_options.cpp
  commands/panes/activity.cpp
  commands/panes/bars.cpp
  commands/panes/grid.cpp
  commands/panes/highlight.cpp
  commands/panes/lanes.cpp
  commands/panes/loops.cpp
  commands/panes/parameters.cpp
  commands/panes/parts.cpp
  commands/panes/picture.cpp
  commands/panes/pipeline.cpp
  commands/panes/source.cpp
  commands/panes/tile.cpp
  tui/canvas.cpp
  tui/drawing.cpp
  tui/layout.cpp
  tui/prompt.cpp
  tui/screen.cpp
)
target_link_libraries(vcop_debugger PUBLIC vcop_driver PRIVATE vcop_asm vcop_kernelc)

# The real terminal is a library of its own, so that only the command links ncurses.
find_package(Curses REQUIRED)

vcop_library(curses tui/curses.cpp tui/terminal.cpp)
target_link_libraries(vcop_curses PUBLIC vcop_debugger PRIVATE fmt::fmt ${CURSES_LIBRARIES})
target_include_directories(vcop_curses SYSTEM PRIVATE ${CURSES_INCLUDE_DIRS})
