vcop_library(cli
  asm.cpp
  cc.cpp
  debug.cpp
  disasm.cpp
  heap.cpp
  help.cpp
  list.cpp
  new.cpp
  new_driver.cpp
  profile.cpp
  progress.cpp
  run.cpp
  runner.cpp
  terminal.cpp
  test.cpp
)
target_link_libraries(vcop_cli PUBLIC vcop_console PRIVATE vcop_curses)

add_executable(vcop main.cpp)
vcop_configure(vcop)
if(VCOP_STATIC AND CMAKE_BUILD_TYPE MATCHES "Rel" AND NOT VCOP_SANITIZE AND NOT VCOP_FUZZ)
  include(../cmake/static.cmake)
  vcop_link_statically(vcop)
endif()
target_link_libraries(vcop PRIVATE vcop_cli)
set_target_properties(vcop PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} EXPORT_NAME command)
add_executable(vcop::command ALIAS vcop)

target_compile_definitions(vcop_cli PRIVATE VCOP_VERSION="${PROJECT_VERSION}")
if(NOT EXISTS ${PROJECT_BINARY_DIR}/programs)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/programs ${PROJECT_BINARY_DIR}/programs SYMBOLIC)
endif()
