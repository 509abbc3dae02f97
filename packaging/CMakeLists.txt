# What `cmake --install` puts beside the library, and the Debian package of it all.

set(man_page ${CMAKE_CURRENT_BINARY_DIR}/vcop.1)
add_custom_command(OUTPUT ${man_page} COMMAND vcop --man-page > ${man_page} DEPENDS vcop)
add_custom_target(vcop_man_page ALL DEPENDS ${man_page})
# Building this folder builds all that it installs.
add_custom_target(vcop_packaged ALL)
add_dependencies(vcop_packaged vcop_device)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME tool)
set(data ${CMAKE_INSTALL_DATADIR})
install(TARGETS vcop vcop_device EXPORT vcop-tool-targets FILE_SET HEADERS)
install(EXPORT vcop-tool-targets NAMESPACE vcop:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/vcop)
install(FILES ../cmake/kernels.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/vcop)
install(FILES ${PROJECT_BINARY_DIR}/api/c/vcop.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY ../programs ../examples vscode DESTINATION ${data}/vcop)
install(FILES completion.bash DESTINATION ${data}/bash-completion/completions RENAME vcop)
install(DIRECTORY vim/ DESTINATION ${data}/vim/vimfiles)
install(DIRECTORY ../docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ../README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ../LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The vcop contributors")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # It is loaded only when a sound is read, so no binary names it.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libsndfile1)
  if(TARGET vcop_python)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS python3-numpy)
  endif()
  # For linking the C++ library.
  string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS libboost-filesystem-dev libboost-thread-dev libboost-wave-dev libfmt-dev
              libdeflate-dev libicu-dev libpng-dev)
  include(CPack)
endif()
