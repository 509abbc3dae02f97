# These are built only when asked for: `./dev bench` runs them, and `./dev test` links them.
find_package(benchmark QUIET)
if(NOT benchmark_FOUND OR NOT TARGET vcop)
  return()
endif()

# What the emulator is held against gets all that the compiler and this processor can give.
add_library(vcop_bench_plain STATIC EXCLUDE_FROM_ALL plain/kernels.cpp ../programs/plain/images.cpp ../programs/plain/tensors.cpp)
vcop_configure(vcop_bench_plain)
target_compile_options(vcop_bench_plain PRIVATE -O3 -march=native)

# The tables' rows come in this order.
add_executable(vcop_bench EXCLUDE_FROM_ALL
  kernels.cpp
  frames.cpp
  checks.cpp
  calls.cpp
  debugger.cpp
  compiler.cpp
  process.cpp
  common.cpp
  main.cpp
)
vcop_configure(vcop_bench)
add_dependencies(vcop_bench vcop)
vcop_add_kernels(vcop_bench calls.k)
target_compile_definitions(vcop_bench PRIVATE VCOP_SOURCE_DIR="${PROJECT_SOURCE_DIR}" VCOP_COMMAND="$<TARGET_FILE:vcop>")
target_link_libraries(vcop_bench PRIVATE vcop_bench_plain vcop_driver vcop_kernelc $<TARGET_NAME_IF_EXISTS:vcop_debugger> fmt::fmt
                      benchmark::benchmark)
