vcop_library(link
  call.cpp
  formula_table.cpp
  generators.cpp
  linker.cpp
  memory_layout.cpp
  parameter_allocator.cpp
  saturation.cpp
  scheduler.cpp
  unlinked_command.cpp
  warnings.cpp
)
target_link_libraries(vcop_link PUBLIC vcop_isa)
