vcop_tests(api
  library_test.cpp
)
target_link_libraries(api_tests PRIVATE vcop::vcop)

# A sanitized library would need the sanitizers in the outside project too.
if(PROJECT_IS_TOP_LEVEL AND NOT VCOP_SANITIZE)
  foreach(way find_package FetchContent)
    add_test(NAME api.outside.${way}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build_outside.sh ${way} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    set_tests_properties(api.outside.${way} PROPERTIES TIMEOUT 900 ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
  endforeach()
endif()
