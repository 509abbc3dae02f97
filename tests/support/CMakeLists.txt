find_package(Boost 1.74 REQUIRED)

vcop_library(test_support PUBLIC vcop_isa Boost::headers)
