vcop_tests(link
  scheduler_test.cpp
)
target_link_libraries(link_tests PRIVATE vcop_link)
