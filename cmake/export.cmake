# Installs the library, so that find_package(vcop) finds it.

include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/vcop)
configure_file(cmake/vcop-config.cmake.in vcop-config.cmake @ONLY)
write_basic_package_version_file(vcop-config-version.cmake COMPATIBILITY AnyNewerVersion)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
install(TARGETS vcop_public vcop_remedies vcop_profile vcop_driver vcop_asm vcop_kernelc vcop_emu vcop_io vcop_link vcop_isa vcop_base
        EXPORT vcop-targets FILE_SET HEADERS)
install(EXPORT vcop-targets NAMESPACE vcop:: DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/vcop-config.cmake ${PROJECT_BINARY_DIR}/vcop-config-version.cmake
        DESTINATION ${package_folder})
