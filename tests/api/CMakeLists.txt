vcop_tests(api vcop::vcop)
