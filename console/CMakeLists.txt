find_package(nlohmann_json 3 REQUIRED)
find_package(pugixml REQUIRED)

vcop_library(console
  diagnostics.cpp
  profile/advice.cpp
  profile/commands.cpp
  profile/cycles.cpp
  profile/frame.cpp
  profile/roofline.cpp
  profile/table.cpp
  profile/timeline.cpp
  remedies.cpp
  report.cpp
  style.cpp
)
target_link_libraries(vcop_console PUBLIC vcop_profile PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)
