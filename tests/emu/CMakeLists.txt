vcop_tests(emu vcop::vcop vcop_emu vcop_io vcop_test_support)
