find_package(ICU REQUIRED COMPONENTS uc i18n)

vcop_library(base
  error.cpp
  reporter.cpp
  shape.cpp
  source.cpp
  text.cpp
  threads.cpp
  warning.cpp
  words.cpp
)
target_link_libraries(vcop_base PUBLIC fmt::fmt PRIVATE ICU::i18n ICU::uc)
