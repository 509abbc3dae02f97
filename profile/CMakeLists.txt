vcop_library(profile
  advice/advice.cpp
  advice/equivalence.cpp
  advice/loops.cpp
  advice/order.cpp
  advice/placement.cpp
  advice/rebuild.cpp
  advice/scatter.cpp
  advice/source_line.cpp
  advice/trial.cpp
  annotation.cpp
  cycle_trace.cpp
  profile.cpp
)
target_link_libraries(vcop_profile PUBLIC vcop_driver)
