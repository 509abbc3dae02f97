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

