# The Python package. A build leaves it, ready to import, under python/ in the build folder.
find_package(Python 3.9 QUIET COMPONENTS Interpreter Development.Module GLOBAL)
if(Python_FOUND)
  find_package(pybind11 2.10 CONFIG QUIET)
endif()
if(NOT pybind11_FOUND)
  if(SKBUILD)
    message(FATAL_ERROR "The Python module needs Python's headers and pybind11 2.10 or later.")
  endif()
  message(WARNING "Python's headers or pybind11 are not installed, so vcop will have no Python module. "
                  "-DVCOP_PYTHON=OFF silences this.")
  return()
endif()

set(VCOP_PYTHON_DIR lib/python3/dist-packages CACHE STRING "Where the Python package is installed, under the prefix")
set(package ${PROJECT_BINARY_DIR}/python/vcop)
set(installed_package ${VCOP_PYTHON_DIR}/vcop)
set(package_files __init__.py _convert.py _native.pyi _records.py py.typed)

cmake_path(ABSOLUTE_PATH installed_package BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE full_package)
file(RELATIVE_PATH installed_programs ${full_package} ${CMAKE_INSTALL_FULL_DATADIR}/vcop/programs)

Python_add_library(vcop_python MODULE WITH_SOABI module.cpp)
vcop_configure(vcop_python)
target_compile_definitions(vcop_python PRIVATE VCOP_VERSION="${PROJECT_VERSION}"
                           VCOP_INSTALLED_PROGRAMS="${installed_programs}")
target_link_libraries(vcop_python PRIVATE vcop::vcop pybind11::headers)
# It exports only its entry point, so it cannot clash with another copy of the library in the same process.
target_link_options(vcop_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(vcop_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY $<1:${package}>
                      CXX_VISIBILITY_PRESET hidden)

file(MAKE_DIRECTORY ${package})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/programs ${package}/programs SYMBOLIC)
foreach(file IN LISTS package_files)
  configure_file(vcop/${file} ${package}/${file} COPYONLY)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  list(TRANSFORM package_files PREPEND vcop/)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME python)
  install(TARGETS vcop_python DESTINATION ${installed_package})
  install(FILES ${package_files} DESTINATION ${installed_package})
  # Without the command, which installs the bundled programs for both, the package carries its own.
  if(NOT VCOP_TOOL)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/programs DESTINATION ${installed_package})
  endif()
endif()
