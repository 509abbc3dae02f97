vcop_tests(emu
  diagnostics_test.cpp
  sequencer_test.cpp
)
target_link_libraries(emu_tests PRIVATE vcop::vcop vcop_emu vcop_io vcop_test_support)
