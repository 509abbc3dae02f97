vcop_tests(asm
  diagnostics_test.cpp
  program_test.cpp
  scanner_test.cpp
  source_test.cpp
)
target_link_libraries(asm_tests PRIVATE vcop_asm vcop_console)
