vcop_tests(api
  library_test.cpp
)
target_link_libraries(api_tests PRIVATE vcop::vcop)

add_library(plugin MODULE plugin.cpp)
vcop_configure(plugin)
target_link_libraries(plugin PRIVATE vcop::vcop)
add_executable(plugin_host plugin_host.cpp)
vcop_configure(plugin_host)
target_link_libraries(plugin_host PRIVATE ${CMAKE_DL_LIBS})
add_test(NAME api.shared_object COMMAND plugin_host $<TARGET_FILE:plugin>)
set_tests_properties(api.shared_object PROPERTIES SKIP_REGULAR_EXPRESSION "\\[no-jit\\]")

# A sanitized library would need the sanitizers in the outside project too. `./dev embedded` builds that project
# from a git URL, which compiles everything again.
if(PROJECT_IS_TOP_LEVEL AND NOT VCOP_SANITIZE)
  add_test(NAME api.installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(api.installed PROPERTIES TIMEOUT 300 ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
endif()
