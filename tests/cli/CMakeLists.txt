# Tests that use the vcop command as its users do.
if(NOT TARGET vcop)
  return()
endif()

add_executable(run_transcripts runner/main.cpp runner/transcript.cpp)
vcop_configure(run_transcripts)
target_link_libraries(run_transcripts PRIVATE vcop_io fmt::fmt)
add_dependencies(run_transcripts vcop)

file(GLOB transcripts CONFIGURE_DEPENDS *.t)
if(VCOP_SANITIZE OR VCOP_FUZZ)
  # A sanitizer cannot start under a limit on memory.
  list(FILTER transcripts EXCLUDE REGEX "scarcity\\.t$")
endif()
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/*.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(file IN LISTS transcripts pages)
  cmake_path(GET file STEM name)
  if(file IN_LIST pages)
    set(name docs.${name})
  else()
    set(name cli.${name})
  endif()
  add_test(NAME ${name} COMMAND run_transcripts ${file} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endforeach()

# The other arguments go to `vcop test`.
function(vcop_suite name)
  add_test(NAME ${name} COMMAND vcop test ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_REGULAR_EXPRESSION "\\[no-jit\\]")
endfunction()

foreach(engine reference jit)
  vcop_suite(conformance.${engine} tests/conformance tests/emu --engine ${engine})
  vcop_suite(direct.${engine} tests/driver --engine ${engine})
  vcop_suite(programs.${engine} programs --engine ${engine})
endforeach()
vcop_suite(programs.checked programs/basics programs/frames programs/tensors --check -Werror --fill random)
