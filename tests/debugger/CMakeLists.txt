if(NOT TARGET vcop)
  return()
endif()

vcop_tests(debugger
  commands_test.cpp
  cores_test.cpp
  history_test.cpp
  kernel_test.cpp
  leap_test.cpp
  provenance_test.cpp
  screen_test.cpp
  tmux_test.cpp
  why_test.cpp
)
target_link_libraries(debugger_tests PRIVATE vcop_debugger vcop_test_support)
add_dependencies(debugger_tests vcop)
target_compile_definitions(debugger_tests PRIVATE VCOP_PROGRAM="$<TARGET_FILE:vcop>")
