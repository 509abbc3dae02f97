vcop_library(api PUBLIC vcop_emu vcop_io PRIVATE vcop_asm fmt::fmt)
