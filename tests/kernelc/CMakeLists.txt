add_subdirectory(front)

vcop_tests(kernelc
  random_kernel.cpp
  random_kernel_test.cpp
  registers_test.cpp
)
target_link_libraries(kernelc_tests PRIVATE vcop_asm vcop_emu vcop_kernelc)
