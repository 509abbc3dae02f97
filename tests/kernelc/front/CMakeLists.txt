vcop_tests(kernelc_front
  lowering_test.cpp
  preprocess_test.cpp
  refusals_test.cpp
  rig.cpp
  scalars_test.cpp
  warnings_test.cpp
)
target_link_libraries(kernelc_front_tests PRIVATE vcop_kernelc)

if(TARGET vcop_suite)
  vcop_tests(kernelc_cases cases_test.cpp)
  target_link_libraries(kernelc_cases_tests PRIVATE vcop_suite)
endif()
