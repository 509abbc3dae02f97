vcop_library(api PUBLIC vcop_emu vcop_io PRIVATE vcop_asm fmt::fmt)
add_subdirectory(advice)

# vcop::vcop is the public library: include/ has its headers, and public/ its sources.
add_subdirectory(public)
