vcop_library(driver
  arrays.cpp
  bundled.cpp
  file_cache.cpp
  load.cpp
  reach.cpp
  results.cpp
  run.cpp
  source.cpp
  kernel/buffers.cpp
  kernel/compile.cpp
  kernel/direct.cpp
  kernel/placement.cpp
  kernel/scaffold.cpp
  kernel/survey.cpp
)
target_link_libraries(vcop_driver PUBLIC vcop_emu vcop_io PRIVATE vcop_asm vcop_kernelc)
