vcop_tests(io vcop_io)
