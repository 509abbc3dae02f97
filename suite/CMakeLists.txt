find_package(pugixml REQUIRED)
find_package(tomlplusplus 3 REQUIRED)
find_package(Threads REQUIRED)

vcop_library(suite
  discovery.cpp
  expected_stream.cpp
  item_threads.cpp
  junit.cpp
  outcome.cpp
  output_streams.cpp
  pipeline.cpp
  pool.cpp
  run_spec.cpp
  stream_sources.cpp
  streamed_run.cpp
  test_file.cpp
  toml_text.cpp
  update.cpp
)
target_link_libraries(vcop_suite PUBLIC vcop_profile
                      PRIVATE pugixml::pugixml tomlplusplus::tomlplusplus Threads::Threads)
