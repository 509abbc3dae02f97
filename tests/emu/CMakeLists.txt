vcop_tests(emu
  checks_test.cpp
  cores_test.cpp
  diagnostics_test.cpp
  sequencer_test.cpp
)
target_link_libraries(emu_tests PRIVATE vcop::vcop vcop_driver vcop_emu vcop_io vcop_test_support)
