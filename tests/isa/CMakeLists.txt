vcop_tests(isa vcop_isa vcop_io vcop_test_support)
