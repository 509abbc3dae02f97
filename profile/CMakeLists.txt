vcop_library(profile
  advice/advice.cpp
  advice/equivalence.cpp
  advice/frames.cpp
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
  scaling.cpp
)
target_link_libraries(vcop_profile PUBLIC vcop_driver)
