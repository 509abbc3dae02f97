cmake_minimum_required(VERSION 3.25)
project(vcop VERSION 1.1.0 LANGUAGES CXX
        DESCRIPTION "Assembler, emulator and debugger for the VCOP vector coprocessor")

option(VCOP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(VCOP_TOOL "Build the vcop command, and not only the library" ${PROJECT_IS_TOP_LEVEL})
option(VCOP_PYTHON "Build the Python module, if Python's headers and pybind11 are installed" ${PROJECT_IS_TOP_LEVEL})
option(VCOP_JIT "Build the JIT engine, if Xbyak is installed" ON)
option(VCOP_STATIC "Link a release build of the command with archives, if all are installed" ${PROJECT_IS_TOP_LEVEL})
option(VCOP_WERROR "Treat compiler warnings as errors" OFF)
option(VCOP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(VCOP_FUZZ "Build the fuzz targets with libFuzzer and the sanitizers (needs clang)" OFF)

# With no flags at all the emulator would be too slow to use. Any choice of the user's stands.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_CXX_FLAGS MATCHES "-O")
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/targets.cmake)
include(cmake/kernels.cmake)
find_package(fmt 9 REQUIRED)

set(folders base isa link kernelc asm emu io driver profile api)
# The first search for curses is cached, so every search asks for the wide library.
set(CURSES_NEED_NCURSES ON)
set(CURSES_NEED_WIDE ON)

set(tool_folders debugger suite console api/c cli)
if(VCOP_TOOL)
  list(APPEND folders ${tool_folders} packaging)
endif()
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()

# In another project, the command and the C device are built only if vcop_add_kernels() asks for them, and the
# library does not need their packages.
if(NOT VCOP_TOOL AND NOT PROJECT_IS_TOP_LEVEL)
  find_package(Boost 1.74 QUIET CONFIG COMPONENTS program_options)
  foreach(package Curses nlohmann_json pugixml tomlplusplus)
    find_package(${package} QUIET)
  endforeach()
  if(TARGET Boost::program_options AND Curses_FOUND AND nlohmann_json_FOUND AND pugixml_FOUND AND tomlplusplus_FOUND)
    foreach(folder IN LISTS tool_folders)
      add_subdirectory(${folder} EXCLUDE_FROM_ALL)
    endforeach()
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/export.cmake)
endif()

if(VCOP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
