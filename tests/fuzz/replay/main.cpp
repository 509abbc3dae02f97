// Stands in for libFuzzer: gives a fuzz target each file of a folder, once.

#include <cstdio>
#include <filesystem>

#include "base/text.hpp"
#include "io/input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("the one argument is a folder of inputs");
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(argv[1])) {
    std::fprintf(stderr, "%s\n", entry.path().c_str());
    const std::vector bytes = vcop::io::read_bytes(entry.path(), 1 << 20);
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
    ++count;
  }
  return count > 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
