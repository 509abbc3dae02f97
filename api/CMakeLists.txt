# The library words its notes as the command does, and needs nothing else of console/.
vcop_library(remedies ../console/remedies.cpp)
target_link_libraries(vcop_remedies PRIVATE vcop_base)

# vcop::vcop is the public library: include/ has its headers, and cpp/ its sources.
vcop_library(public
  cpp/array.cpp
  cpp/diagnostic.cpp
  cpp/options.cpp
  cpp/program.cpp
  cpp/result.cpp
)
target_link_libraries(vcop_public PRIVATE vcop_profile vcop_remedies)
target_sources(vcop_public PUBLIC FILE_SET HEADERS BASE_DIRS include FILES
  include/vcop/array.hpp
  include/vcop/diagnostic.hpp
  include/vcop/profile.hpp
  include/vcop/program.hpp
  include/vcop/vcop.hpp
)
set_target_properties(vcop_public PROPERTIES EXPORT_NAME vcop OUTPUT_NAME vcop)
add_library(vcop::vcop ALIAS vcop_public)

# A sanitized module would need a sanitized Python.
if(VCOP_PYTHON AND NOT VCOP_SANITIZE AND NOT VCOP_FUZZ)
  add_subdirectory(python)
endif()
