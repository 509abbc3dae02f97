find_package(PNG REQUIRED)

vcop_library(io
  array.cpp
  compare.cpp
  csv.cpp
  data.cpp
  fit.cpp
  formats.cpp
  input.cpp
  npy.cpp
  number.cpp
  output.cpp
  png.cpp
  pnm.cpp
  print.cpp
  rows.cpp
)
target_link_libraries(vcop_io PUBLIC vcop_base PRIVATE PNG::PNG)
