find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)
find_package(nlohmann_json 3 REQUIRED)
find_package(pugixml REQUIRED)
include(GNUInstallDirs)

vcop_library(console
  bundled.cpp
  c_source.cpp
  diagnostics.cpp
  invocation.cpp
  options.cpp
  outcome.cpp
  profile/advice.cpp
  profile/annotation.cpp
  profile/buffers.cpp
  profile/commands.cpp
  profile/cores.cpp
  profile/cycles.cpp
  profile/frame.cpp
  profile/roofline.cpp
  profile/table.cpp
  profile/timeline.cpp
  report.cpp
  style.cpp
)
target_link_libraries(vcop_console PUBLIC vcop_profile vcop_remedies vcop_suite Boost::program_options
                      PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)

# vcop finds the bundled programs from its own place: beside it in a build, and under share/ once installed.
file(RELATIVE_PATH data_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/vcop)
target_compile_definitions(vcop_console PUBLIC VCOP_DATA_FOLDER="${data_folder}")
