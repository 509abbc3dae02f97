vcop_library(isa PRIVATE fmt::fmt)
file(GLOB parts CONFIGURE_DEPENDS */*.cpp)
target_sources(vcop_isa PRIVATE ${parts})
