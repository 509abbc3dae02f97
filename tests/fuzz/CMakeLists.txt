# Each NAME.cpp here is the fuzz target fuzz_NAME, and corpus/NAME holds its seeds and the inputs that once broke it.
# An ordinary build makes a test that replays them. VCOP_FUZZ links libFuzzer instead.

add_library(fuzz_replay OBJECT replay/main.cpp)
vcop_configure(fuzz_replay)

# The other arguments are the target's libraries.
function(vcop_fuzzer name)
  add_executable(fuzz_${name} ${name}.cpp)
  vcop_configure(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN} fmt::fmt)
  if(VCOP_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(fuzz_${name} PRIVATE fuzz_replay vcop_io)
    add_test(NAME fuzz.${name} COMMAND fuzz_${name} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
  endif()
endfunction()

foreach(format c_array csv npy png pnm wav)
  vcop_fuzzer(${format} vcop_io)
endforeach()
vcop_fuzzer(bytecode vcop_emu vcop_test_support)
vcop_fuzzer(assembler vcop_asm)
vcop_fuzzer(kernelc vcop_kernelc)
if(TARGET vcop_debugger)
  vcop_fuzzer(debugger vcop_debugger)
endif()
