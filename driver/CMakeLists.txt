vcop_library(driver
  arrays.cpp
  file_cache.cpp
  load.cpp
  run.cpp
  source.cpp
)
target_link_libraries(vcop_driver PUBLIC vcop_emu vcop_io PRIVATE vcop_asm)
