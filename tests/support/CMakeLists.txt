find_package(Boost 1.74 REQUIRED)

vcop_library(test_support
  random_command_builder.cpp
  random_body.cpp
  random_moves.cpp
  random_program.cpp
  random_program_builder.cpp
)
target_link_libraries(vcop_test_support PUBLIC vcop_isa Boost::headers)
