find_package(Boost 1.74 REQUIRED)

vcop_library(asm PUBLIC vcop_isa PRIVATE fmt::fmt $<BUILD_INTERFACE:Boost::headers>)
file(GLOB parts CONFIGURE_DEPENDS */*.cpp)
target_sources(vcop_asm PRIVATE ${parts})
