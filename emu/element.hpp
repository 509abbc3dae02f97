// Reads and writes elements in the host's memory.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <span>

#include "base/element_type.hpp"

namespace vcop::emu {

static_assert(std::endian::native == std::endian::little, "elements are copied in the host's byte order");

/// Calls `work` with a zero of the host's type for `type`, so that a loop inside it knows the element's size.
auto with_host_type(base::ElementType type, auto work) {
  switch (type) {
    case base::ElementType::S8: return work(std::int8_t{});
    case base::ElementType::U8: return work(std::uint8_t{});
    case base::ElementType::S16: return work(std::int16_t{});
    case base::ElementType::U16: return work(std::uint16_t{});
    case base::ElementType::S32: return work(std::int32_t{});
    case base::ElementType::U32:
    case base::ElementType::S64: break;  // which no access has
  }
  return work(std::uint32_t{});
}

std::int64_t read_as(std::integral auto element, const std::uint8_t* bytes) {
  std::memcpy(&element, bytes, sizeof element);
  return element;
}

/// Extends by the type's signedness.
inline std::int64_t read_element(const std::uint8_t* bytes, base::ElementType type) {
  return with_host_type(type, [bytes](auto element) { return read_as(element, bytes); });
}

/// Keeps the low bits.
inline void write_element(std::uint8_t* bytes, base::ElementType type, std::int64_t value) {
  with_host_type(type, [&](auto element) { std::memcpy(bytes, &value, sizeof element); });
}

/// Repeats the first `period` bytes until the span is full.
inline void repeat_start(std::span<std::uint8_t> bytes, std::size_t period) {
  for (; period < bytes.size(); period *= 2) {
    std::memcpy(&bytes[period], bytes.data(), std::min(period, bytes.size() - period));
  }
}

}  // namespace vcop::emu
