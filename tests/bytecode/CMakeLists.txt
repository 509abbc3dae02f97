vcop_tests(bytecode
  column_fit_test.cpp
  file_test.cpp
  random_test.cpp
  round_trip_test.cpp
  text_test.cpp
  word_test.cpp
)
target_link_libraries(bytecode_tests PRIVATE vcop_driver vcop_test_support)

if(TARGET vcop)
  foreach(version version1 version2)
    add_test(NAME bytecode.${version} COMMAND vcop test -Werror ${CMAKE_CURRENT_SOURCE_DIR}/${version}.test.toml)
  endforeach()
endif()
