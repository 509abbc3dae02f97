vcop_tests(timing vcop_api vcop_test_support)
