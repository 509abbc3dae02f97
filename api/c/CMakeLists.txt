# vcop::device is the library that C test benches link. It is shared, so that a plain C compiler can link it.
add_library(vcop_device SHARED
  bench.cpp
  block_registry.cpp
  device.cpp
  exports.cpp
  heap.cpp
  host_window.cpp
  loaded_kernel.cpp
  recorder.cpp
  run_plan.cpp
)
vcop_configure(vcop_device)
target_link_libraries(vcop_device PRIVATE vcop_console)
target_sources(vcop_device PUBLIC FILE_SET HEADERS BASE_DIRS ../include FILES
  ../include/vcop.h
  ../include/vcop/kernel.h
  ../include/vcop/vcop.h
)
target_link_options(vcop_device PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(vcop_device PROPERTIES EXPORT_NAME device SOVERSION 1 INTERFACE_COMPILE_FEATURES ""
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(vcop::device ALIAS vcop_device)

# With PKG_CONFIG_PATH set to the build folder, pkg-config finds the library there.
set(pc_libdir ${PROJECT_BINARY_DIR})
set(pc_includedir ${PROJECT_SOURCE_DIR}/api/include)
configure_file(vcop.pc.in ${PROJECT_BINARY_DIR}/vcop-uninstalled.pc @ONLY)

# The installed file finds the rest from its own place, so a prefix may move.
file(RELATIVE_PATH to_includedir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(pc_libdir "\${pcfiledir}/..")
set(pc_includedir "\${pcfiledir}/${to_includedir}")
configure_file(vcop.pc.in vcop.pc @ONLY)
