# vcop_add_kernels(TARGET FILE.k... [INCLUDE_DIRECTORIES FOLDER...] [DEFINITIONS NAME[=TEXT]...])
#
# Compiles each Kernel-C file with `vcop cc`, adds the C to the target, and links vcop::device. The target's
# sources can then include FILE.h. A file is compiled again when it changes, or anything that it includes.
function(vcop_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "INCLUDE_DIRECTORIES;DEFINITIONS")
  if(NOT TARGET vcop::command)
    message(FATAL_ERROR "vcop_add_kernels needs the vcop command. Install it, or set VCOP_TOOL to see what its build lacks.")
  endif()
  list(TRANSFORM arg_INCLUDE_DIRECTORIES PREPEND -I)
  list(TRANSFORM arg_DEFINITIONS PREPEND -D)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels")
  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file STEM LAST_ONLY stem)
    add_custom_command(OUTPUT "${folder}/${stem}.c" "${folder}/${stem}.h"
                       COMMAND vcop::command cc "${file}" -o "${folder}" --depfile "${folder}/${stem}.d"
                               ${arg_INCLUDE_DIRECTORIES} ${arg_DEFINITIONS}
                       DEPENDS "${file}" vcop::command
                       DEPFILE "${folder}/${stem}.d"
                       WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
                       VERBATIM)
    target_sources(${target} PRIVATE "${folder}/${stem}.c" "${folder}/${stem}.h")
    if(NOT CMAKE_C_COMPILER_LOADED)
      set_source_files_properties("${folder}/${stem}.c" PROPERTIES LANGUAGE CXX)
    endif()
  endforeach()
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  # target_link_libraries() would bind the caller to one of its two signatures.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES vcop::device)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES vcop::device)
endfunction()
