find_package(Threads REQUIRED)

vcop_library(emu
  command_run.cpp
  context.cpp
  core.cpp
  eve.cpp
  machine.cpp
  memory.cpp
  paged_bytes.cpp
  probes.cpp
  scalar_core.cpp
  scratch.cpp
  sequencer.cpp
  system.cpp
  checks/arithmetic.cpp
  checks/blocks.cpp
  checks/checker.cpp
  checks/outputs.cpp
  checks/silicon.cpp
  checks/staleness.cpp
  checks/trace.cpp
  ddr/ddr.cpp
  ddr/device.cpp
  ddr/dram.cpp
  ddr/dram_controller.cpp
  ddr/placement.cpp
  dma/activity.cpp
  cores/claims.cpp
  cores/side_by_side.cpp
  dma/byte_set.cpp
  dma/controller.cpp
  dma/copy.cpp
  dma/core_clock.cpp
  dma/hazards.cpp
  dma/ping_pong.cpp
  dma/schedule.cpp
  dma/software_copy.cpp
  reference/addressing.cpp
  reference/engine.cpp
  reference/memory_access.cpp
  reference/operations.cpp
  timing/beats.cpp
  timing/analytic_timer.cpp
  timing/pipeline.cpp
  timing/access_stream.cpp
  timing/access_timer.cpp
)
target_link_libraries(vcop_emu PUBLIC vcop_isa PRIVATE Threads::Threads)
add_subdirectory(jit)

# g++ clears a structure with `rep stos`, which is slow to start, and each run of a command clears several.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|amd64")
  target_compile_options(vcop_emu PRIVATE -mstringop-strategy=libcall)
endif()
