vcop_library(test_support PUBLIC vcop_isa)
