vcop_library(base
  diagnostic.cpp
  reporter.cpp
  source.cpp
  text.cpp
  words.cpp
)
target_link_libraries(vcop_base PUBLIC fmt::fmt)
