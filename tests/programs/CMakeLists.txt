add_subdirectory(plain)
vcop_tests(programs
  basics_test.cpp
  convolution_test.cpp
  cores_test.cpp
  frames_test.cpp
  goldens.cpp
  harness.cpp
  scaling_test.cpp
  streams_test.cpp
  tensors_test.cpp
  vision_test.cpp
)
target_link_libraries(programs_tests PRIVATE vcop_suite vcop_plain)
