add_library(vcop_jit_rig STATIC rig/compare.cpp rig/random.cpp)
vcop_configure(vcop_jit_rig)
target_link_libraries(vcop_jit_rig PUBLIC vcop_emu PRIVATE vcop_test_support fmt::fmt)

add_executable(jit_soak rig/soak.cpp)
vcop_configure(jit_soak)
target_link_libraries(jit_soak PRIVATE vcop_jit_rig fmt::fmt)

if(TARGET vcop_suite)
  vcop_tests(jit
    checks_test.cpp
    engine_test.cpp
    engines_test.cpp
    ir_test.cpp
    packing_test.cpp
    range_test.cpp
  )
  target_link_libraries(jit_tests PRIVATE vcop_asm vcop_jit_rig vcop_suite)
endif()
