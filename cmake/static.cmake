# Links the command with archives in place of shared libraries, which take longer to load than a 1080p frame takes
# to emulate. Only the C library stays shared. ICU's data adds 30 MB to the file, and nothing to a run; left shared,
# it would be copied whole at each start, by a copy relocation.

# It does nothing unless there is an archive beside each of the shared libraries that the build has found.
function(vcop_link_statically target)
  find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS filesystem program_options thread wave)
  find_package(ICU REQUIRED COMPONENTS data i18n uc)
  foreach(package Curses PNG pugixml tomlplusplus ZLIB)
    find_package(${package} REQUIRED)
  endforeach()
  set(libraries ${CURSES_NCURSES_LIBRARY} ${LIBDEFLATE_LIBRARY})
  cmake_path(REPLACE_FILENAME CURSES_NCURSES_LIBRARY libtinfo.so OUTPUT_VARIABLE terminfo)
  foreach(library Boost::filesystem Boost::program_options Boost::thread Boost::wave ICU::data ICU::i18n ICU::uc
                  PNG::PNG pugixml::shared ZLIB::ZLIB)
    set(location ${library})
    if(TARGET ${library})
      get_target_property(location ${library} LOCATION)
    endif()
    list(APPEND libraries ${location})
  endforeach()
  list(APPEND libraries ${terminfo})
  list(TRANSFORM libraries REPLACE "\\.so[.0-9]*$" .a OUTPUT_VARIABLE archives)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.a OUTPUT_VARIABLE runtime
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  foreach(archive IN LISTS archives runtime)
    if(NOT EXISTS ${archive})
      message(STATUS "The command is linked with shared libraries, since there is no ${archive}")
      return()
    endif()
  endforeach()
  if(NOT fmt_VERSION MATCHES "^9\\.")
    message(STATUS "The command is linked with shared libraries, since cli/static_libraries.cpp is written for fmt 9")
    return()
  endif()

  add_library(vcop_static_libraries OBJECT static_libraries.cpp)
  vcop_configure(vcop_static_libraries)
  target_link_libraries(vcop_static_libraries PRIVATE fmt::fmt tomlplusplus::tomlplusplus)
  # The shared libraries still end the command line. Nothing is left for them to supply, so the linker drops them.
  set(own base isa link kernelc asm emu io driver profile remedies debugger curses suite console cli)
  list(TRANSFORM own REPLACE ".+" "$<TARGET_FILE:vcop_\\0>")
  target_link_libraries(${target} PRIVATE vcop_static_libraries -Wl,--start-group ${own} ${archives} ${runtime}
                        -Wl,--end-group)
  target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed,--gc-sections)
endfunction()
