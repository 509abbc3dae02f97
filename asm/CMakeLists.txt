find_package(Boost 1.74 REQUIRED)

vcop_library(asm PUBLIC vcop_isa PRIVATE fmt::fmt $<BUILD_INTERFACE:Boost::headers>)
