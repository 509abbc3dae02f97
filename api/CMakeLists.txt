# vcop::vcop is the public library: include/ has its headers, and cpp/ its sources.
vcop_library(public
  cpp/array.cpp
  cpp/diagnostic.cpp
  cpp/program.cpp
)
target_link_libraries(vcop_public PRIVATE vcop_driver)
target_sources(vcop_public PUBLIC FILE_SET HEADERS BASE_DIRS include FILES
  include/vcop/array.hpp
  include/vcop/diagnostic.hpp
  include/vcop/program.hpp
  include/vcop/vcop.hpp
)
set_target_properties(vcop_public PROPERTIES EXPORT_NAME vcop OUTPUT_NAME vcop)
add_library(vcop::vcop ALIAS vcop_public)
