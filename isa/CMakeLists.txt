find_package(Boost 1.74 REQUIRED)

vcop_library(isa PRIVATE fmt::fmt $<BUILD_INTERFACE:Boost::headers>)
file(GLOB parts CONFIGURE_DEPENDS */*.cpp)
target_sources(vcop_isa PRIVATE ${parts})
