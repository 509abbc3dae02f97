set(CURSES_NEED_NCURSES ON)
set(CURSES_NEED_WIDE ON)
find_package(Curses REQUIRED)

vcop_library(curses curses.cpp terminal.cpp)
target_link_libraries(vcop_curses PUBLIC vcop_debugger PRIVATE fmt::fmt ${CURSES_LIBRARIES})
target_include_directories(vcop_curses SYSTEM PRIVATE ${CURSES_INCLUDE_DIRS})
