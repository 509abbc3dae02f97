#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#include "isa/type.hpp"

namespace vcop::emu {

static_assert(std::endian::native == std::endian::little, "elements are copied in the host's byte order");

/// Extends by the type's signedness.
inline std::int64_t read_element(const std::uint8_t* bytes, isa::Type type) {
  const auto as = [bytes](auto value) -> std::int64_t {
    std::memcpy(&value, bytes, sizeof value);
    return value;
  };
  switch (type) {
    case isa::Type::S8: return as(std::int8_t{});
    case isa::Type::U8: return as(std::uint8_t{});
    case isa::Type::S16: return as(std::int16_t{});
    case isa::Type::U16: return as(std::uint16_t{});
    case isa::Type::S32: return as(std::int32_t{});
    case isa::Type::U32: break;
  }
  return as(std::uint32_t{});
}

/// Keeps the low bits.
inline void write_element(std::uint8_t* bytes, isa::Type type, std::int64_t value) {
  switch (size_of(type)) {
    case 1: std::memcpy(bytes, &value, 1); break;
    case 2: std::memcpy(bytes, &value, 2); break;
    default: std::memcpy(bytes, &value, 4);
  }
}

/// Repeats the first `period` bytes until the span is full.
inline void repeat_start(std::span<std::uint8_t> bytes, std::size_t period) {
  for (; period < bytes.size(); period *= 2) {
    std::memcpy(&bytes[period], bytes.data(), std::min(period, bytes.size() - period));
  }
}

}  // namespace vcop::emu
