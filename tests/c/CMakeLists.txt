# C test benches, built as their users build them. A sanitized device would need the sanitizers in each of them.
if(NOT VCOP_TOOL OR VCOP_SANITIZE OR VCOP_FUZZ)
  return()
endif()

add_executable(write_c_cases write_cases.cpp)
vcop_configure(write_c_cases)
target_link_libraries(write_c_cases PRIVATE vcop_console)

foreach(name benches conformance example)
  add_test(NAME c.${name} COMMAND run_transcripts ${CMAKE_CURRENT_SOURCE_DIR}/${name}.t ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(c.${name} PROPERTIES TIMEOUT 300)
endforeach()
