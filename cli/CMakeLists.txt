# Linked statically, so that an installed vcop does not depend on one release of Boost.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)
find_package(nlohmann_json 3 REQUIRED)
find_package(tomlplusplus 3 REQUIRED)
find_package(Threads REQUIRED)
include(GNUInstallDirs)

# All but main() is a library, which tests link too.
vcop_library(cli
  asm.cpp
  bundled.cpp
  debug.cpp
  disasm.cpp
  help.cpp
  job.cpp
  list.cpp
  new.cpp
  options.cpp
  profile.cpp
  progress.cpp
  run.cpp
  session.cpp
  terminal.cpp
  test.cpp
  test/case_file.cpp
  test/junit.cpp
  test/outcome.cpp
  test/pool.cpp
  test/suite.cpp
)
target_link_libraries(vcop_cli PUBLIC vcop_console
                      PRIVATE vcop_curses Boost::program_options nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus Threads::Threads)

add_executable(vcop main.cpp)
vcop_configure(vcop)
target_link_libraries(vcop PRIVATE vcop_cli)
set_target_properties(vcop PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# vcop finds the bundled programs from its own place: beside it in a build, and under share/ once installed.
file(RELATIVE_PATH data_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/vcop)
target_compile_definitions(vcop_cli PRIVATE VCOP_VERSION="${PROJECT_VERSION}" VCOP_DATA_FOLDER="${data_folder}")
if(NOT EXISTS ${PROJECT_BINARY_DIR}/programs)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/programs ${PROJECT_BINARY_DIR}/programs SYMBOLIC)
endif()
