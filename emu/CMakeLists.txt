vcop_library(emu PUBLIC vcop_isa PRIVATE fmt::fmt)
file(GLOB parts CONFIGURE_DEPENDS reference/*.cpp dma/*.cpp timing/*.cpp checks/*.cpp)
target_sources(vcop_emu PRIVATE ${parts})
add_subdirectory(jit)

# g++ clears a structure with `rep stos`, which is slow to start, and each run of a command clears several.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|amd64")
  target_compile_options(vcop_emu PRIVATE -mstringop-strategy=libcall)
endif()
