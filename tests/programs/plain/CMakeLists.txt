vcop_library(plain basics.cpp images.cpp tensors.cpp)
