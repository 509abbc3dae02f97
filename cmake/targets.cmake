# How every target of the project is built.

function(vcop_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  # g++ 12 raises -Wrestrict falsely inside std::string; designated initialisers may leave fields out.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                         $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<BOOL:${VCOP_WERROR}>:-Werror>)
  if(CMAKE_UNITY_BUILD)
    # g++ takes each source of a unity build for a header.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
  if(VCOP_FUZZ)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endif()
  if(VCOP_SANITIZE OR VCOP_FUZZ)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${sanitizers})
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
    target_link_options(${target} PRIVATE ${sanitizers})
  endif()
endfunction()

# Makes the library vcop_NAME from the sources that follow. It can be linked into a shared object.
function(vcop_library name)
  add_library(vcop_${name} STATIC ${ARGN})
  vcop_configure(vcop_${name})
  set_target_properties(vcop_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Otherwise g++ stops inlining a file's own functions in position-independent code.
  target_compile_options(vcop_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
endfunction()

# Makes the GoogleTest program NAME_tests from the sources that follow.
function(vcop_tests name)
  add_executable(${name}_tests ${ARGN})
  vcop_configure(${name}_tests)
  # Optimising GoogleTest's macros takes far longer than running them.
  target_compile_options(${name}_tests PRIVATE -O0)
  target_compile_definitions(${name}_tests PRIVATE VCOP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE fmt::fmt GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 300)
endfunction()
