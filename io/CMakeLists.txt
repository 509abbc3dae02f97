find_package(Boost 1.74 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_path(SNDFILE_INCLUDE_DIR sndfile.h REQUIRED)
find_path(LIBDEFLATE_INCLUDE_DIR libdeflate.h REQUIRED)
find_library(LIBDEFLATE_LIBRARY deflate REQUIRED)

vcop_library(io
  array.cpp
  c_array.cpp
  cells.cpp
  compare.cpp
  compare_rows.cpp
  data.cpp
  fit.cpp
  formats.cpp
  input.cpp
  memory_dump.cpp
  npy.cpp
  number.cpp
  output.cpp
  png.cpp
  png_damage.cpp
  png_writer.cpp
  pnm.cpp
  print.cpp
  read_log.cpp
  row_summary.cpp
  stream/name.cpp
  stream/picture.cpp
  stream/reader.cpp
  stream/sequential_file.cpp
  stream/writer.cpp
  stream/y4m.cpp
  table.cpp
  wav.cpp
)
target_include_directories(vcop_io SYSTEM PRIVATE ${LIBDEFLATE_INCLUDE_DIR} ${SNDFILE_INCLUDE_DIR})
target_link_libraries(vcop_io PUBLIC vcop_base
                      PRIVATE $<BUILD_INTERFACE:Boost::headers> ICU::uc PNG::PNG ZLIB::ZLIB ${LIBDEFLATE_LIBRARY} ${CMAKE_DL_LIBS})
