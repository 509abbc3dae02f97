#include "tests/fuzz/data_reader.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return vcop::fuzz::try_data_reader({data, size}, "input.wav");
}
