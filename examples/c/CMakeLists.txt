cmake_minimum_required(VERSION 3.25)
project(highlights LANGUAGES C)

# Use the installed vcop, or give -DVCOP_URL=... to fetch and build one.
if(VCOP_URL)
  include(FetchContent)
  FetchContent_Declare(vcop GIT_REPOSITORY ${VCOP_URL} GIT_TAG main)
  FetchContent_MakeAvailable(vcop)
else()
  find_package(vcop 1 REQUIRED)
endif()

add_executable(bench bench.c)
vcop_add_kernels(bench highlights.k)

enable_testing()
add_test(NAME bench COMMAND bench)
