vcop_tests(io
  data_test.cpp
  memory_test.cpp
  output_test.cpp
  sound_test.cpp
  table_test.cpp
  text_test.cpp
)
find_package(ZLIB REQUIRED)
target_link_libraries(io_tests PRIVATE vcop_io ZLIB::ZLIB)
