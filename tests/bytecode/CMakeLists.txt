vcop_tests(bytecode vcop_isa vcop_test_support)
