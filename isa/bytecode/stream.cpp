#include "isa/bytecode/stream.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace vcop::isa::bytecode {

void Writer::number(std::int64_t value) {
  std::uint64_t rest = static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63);
  for (; rest > 0x7F; rest >>= 7) bytes_.push_back(static_cast<std::uint8_t>(rest | 0x80));
  bytes_.push_back(static_cast<std::uint8_t>(rest));
}

void Reader::fail(std::string_view cause) const {
  throw malformed(fmt::format("{} is malformed near byte {}: {}", part_, position(), cause));
}

std::span<const std::uint8_t> Reader::take(std::size_t size) {
  if (size > left()) fail(fmt::format("it needs {} more bytes, and has {}", size, left()));
  read_ += size;
  return bytes_.subspan(read_ - size, size);
}

std::int64_t Reader::between(std::int64_t lo, std::int64_t hi) {
  std::uint64_t zigzag = 0;
  for (int shift = 0;; shift += 7) {
    const std::uint64_t byte = take(1)[0];
    if (shift == 63 && byte > 1) fail("a number has more than 64 bits");
    zigzag |= (byte & 0x7F) << shift;
    if (byte < 0x80) break;
  }
  const auto value = static_cast<std::int64_t>(zigzag >> 1 ^ (0 - (zigzag & 1)));
  if (value < lo || value > hi) fail(fmt::format("{} stands where {} to {} may", value, lo, hi));
  return value;
}

std::size_t Reader::count(std::size_t most) {
  return static_cast<std::size_t>(between(0, static_cast<std::int64_t>(std::min(most, left()))));
}

}  // namespace vcop::isa::bytecode
