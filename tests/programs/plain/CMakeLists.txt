vcop_library(plain PUBLIC)
