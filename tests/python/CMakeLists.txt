if(NOT TARGET vcop_python)
  return()
endif()
get_target_property(python Python::Interpreter LOCATION)
execute_process(COMMAND ${python} -c "import numpy, pytest" RESULT_VARIABLE lacking ERROR_QUIET)
if(lacking)
  message(STATUS "${python} lacks NumPy or pytest, so the Python module will not be tested")
  return()
endif()

add_test(NAME python.module COMMAND ${python} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python.module PROPERTIES TIMEOUT 300 ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)

if(PROJECT_IS_TOP_LEVEL AND NOT IS_ABSOLUTE ${VCOP_PYTHON_DIR})
  add_test(NAME python.installed
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${PROJECT_BINARY_DIR} ${python} ${VCOP_PYTHON_DIR})
  set_tests_properties(python.installed PROPERTIES TIMEOUT 300)
endif()
