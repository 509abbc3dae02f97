vcop_tests(driver
  placement_test.cpp
  reach_test.cpp
)
target_link_libraries(driver_tests PRIVATE vcop_driver vcop_test_support)
