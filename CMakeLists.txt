cmake_minimum_required(VERSION 3.25)
project(vcop VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "Assembler, emulator and debugger for the VCOP vector coprocessor")

option(VCOP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(VCOP_TOOL "Build the vcop command, and not only the library" ${PROJECT_IS_TOP_LEVEL})
option(VCOP_PYTHON "Build the Python module, if Python's headers and pybind11 are installed" ${PROJECT_IS_TOP_LEVEL})
option(VCOP_JIT "Build the JIT engine, if Xbyak is installed" ON)
option(VCOP_WERROR "Treat compiler warnings as errors" OFF)
option(VCOP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(VCOP_FUZZ "Build the fuzz targets with libFuzzer and the sanitizers (needs clang)" OFF)

# With no flags at all the emulator would be too slow to use. Any choice of the user's stands.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_CXX_FLAGS MATCHES "-O")
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/targets.cmake)
find_package(fmt 9 REQUIRED)

set(folders base isa link kernelc asm emu io driver profile api)
if(VCOP_TOOL)
  list(APPEND folders debugger suite console cli packaging)
endif()
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/export.cmake)
endif()

if(VCOP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
