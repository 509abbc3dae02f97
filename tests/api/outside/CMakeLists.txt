# A project that tests its own kernel with vcop: an installed one, or the git repository at VCOP_URL.
cmake_minimum_required(VERSION 3.25)
project(my_kernels LANGUAGES CXX)

if(VCOP_URL)
  include(FetchContent)
  FetchContent_Declare(vcop GIT_REPOSITORY ${VCOP_URL} GIT_TAG main)
  FetchContent_MakeAvailable(vcop)
else()
  find_package(vcop 1 REQUIRED)
endif()
find_package(GTest REQUIRED)

add_executable(my_tests threshold_test.cpp)
target_link_libraries(my_tests PRIVATE vcop::vcop GTest::gtest_main)

# A C test bench needs the command too.
if(TARGET vcop::command)
  enable_language(C)
  add_executable(my_bench ../../../examples/c/bench.c)
  vcop_add_kernels(my_bench ../../../examples/c/highlights.k)
endif()
