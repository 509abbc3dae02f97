find_package(PNG REQUIRED)
vcop_library(io PRIVATE fmt::fmt PNG::PNG)
