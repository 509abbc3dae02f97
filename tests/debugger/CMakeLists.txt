if(NOT TARGET vcop)
  return()
endif()

vcop_tests(debugger vcop_debugger vcop_test_support)
add_dependencies(debugger_tests vcop)
target_compile_definitions(debugger_tests PRIVATE VCOP_PROGRAM="$<TARGET_FILE:vcop>")
