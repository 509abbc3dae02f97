vcop_tests(bytecode vcop_api vcop_test_support)

if(TARGET vcop)
  add_test(NAME bytecode.version1 COMMAND vcop test -Werror ${CMAKE_CURRENT_SOURCE_DIR}/version1.test.toml)
endif()
