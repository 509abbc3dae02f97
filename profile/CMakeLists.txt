vcop_library(profile
  advice/advice.cpp
  advice/loops.cpp
  advice/order.cpp
  advice/placement.cpp
  advice/scatter.cpp
  advice/source_line.cpp
  advice/trial.cpp
)
target_link_libraries(vcop_profile PUBLIC vcop_driver)
