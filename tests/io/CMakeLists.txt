vcop_tests(io
  data_test.cpp
  output_test.cpp
  sound_test.cpp
  table_test.cpp
  text_test.cpp
)
target_link_libraries(io_tests PRIVATE vcop_io)
