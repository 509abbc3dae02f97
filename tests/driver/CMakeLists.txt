vcop_tests(driver
  reach_test.cpp
)
target_link_libraries(driver_tests PRIVATE vcop_driver vcop_test_support)
