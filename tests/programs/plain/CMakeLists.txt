vcop_library(plain basics.cpp images.cpp streams.cpp tensors.cpp vision.cpp)
