vcop_library(public PRIVATE vcop_api fmt::fmt)
target_sources(vcop_public PUBLIC FILE_SET HEADERS BASE_DIRS ../include FILES ../include/vcop/array.hpp
               ../include/vcop/diagnostic.hpp ../include/vcop/program.hpp ../include/vcop/vcop.hpp)
set_target_properties(vcop_public PROPERTIES EXPORT_NAME vcop OUTPUT_NAME vcop)
add_library(vcop::vcop ALIAS vcop_public)
