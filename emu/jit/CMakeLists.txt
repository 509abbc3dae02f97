# All but the back end is plain C++, and is always built.
if(VCOP_JIT AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|amd64")
  find_package(asmjit CONFIG QUIET)
  if(NOT asmjit_FOUND)
    message(WARNING "asmjit is not installed, so vcop will have no JIT. -DVCOP_JIT=OFF silences this.")
  endif()
endif()

if(asmjit_FOUND)
  set(back_end x86)
  # An imported target belongs to the folder that found it, but the programs that link it are elsewhere.
  set_target_properties(asmjit::asmjit PROPERTIES IMPORTED_GLOBAL ON)
  target_link_libraries(vcop_emu PRIVATE asmjit::asmjit)
else()
  set(back_end absent)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp ir/*.cpp lower/*.cpp ${back_end}/*.cpp)
target_sources(vcop_emu PRIVATE ${sources})
