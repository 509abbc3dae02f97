vcop_tests(timing
  advice_test.cpp
  dram_test.cpp
  forecast_test.cpp
  model_test.cpp
  profile_test.cpp
  sharing_test.cpp
  slow_program.cpp
)
target_link_libraries(timing_tests PRIVATE vcop_profile vcop_test_support)
