vcop_library(emu PUBLIC vcop_isa PRIVATE fmt::fmt)
file(GLOB parts CONFIGURE_DEPENDS reference/*.cpp dma/*.cpp timing/*.cpp checks/*.cpp)
target_sources(vcop_emu PRIVATE ${parts})
add_subdirectory(jit)
