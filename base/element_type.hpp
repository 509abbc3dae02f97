#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace vcop::isa {

/// The type of an element in memory.
enum class Type : std::uint8_t { S8, U8, S16, U16, S32, U32 };

inline constexpr std::array all_types{Type::S8, Type::U8, Type::S16, Type::U16, Type::S32, Type::U32};

constexpr int size_of(Type type) { return 1 << (static_cast<int>(type) / 2); }
constexpr bool is_signed(Type type) { return static_cast<int>(type) % 2 == 0; }

constexpr std::int64_t max_of(Type type) {
  return (std::int64_t{1} << (8 * size_of(type) - (is_signed(type) ? 1 : 0))) - 1;
}
constexpr std::int64_t min_of(Type type) { return is_signed(type) ? -max_of(type) - 1 : 0; }
constexpr bool fits(std::int64_t value, Type type) { return value >= min_of(type) && value <= max_of(type); }

/// As a buffer declares it: "u8".
constexpr std::string_view name(Type type) {
  return std::array{"s8", "u8", "s16", "u16", "s32", "u32"}[static_cast<int>(type)];
}
/// As a mnemonic spells it: "BU".
constexpr std::string_view suffix(Type type) {
  return std::array{"B", "BU", "H", "HU", "W", "WU"}[static_cast<int>(type)];
}

/// The low `bits` bits of `x`, read as signed.
constexpr std::int64_t signed_bits(std::int64_t x, int bits) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(x) << (64 - bits)) >> (64 - bits);
}
/// The low `bits` bits of `x`, read as unsigned.
constexpr std::int64_t unsigned_bits(std::int64_t x, int bits) { return x & ((std::int64_t{1} << bits) - 1); }

/// The bits of `x` that the type holds, extended by its signedness.
constexpr std::int64_t extend(std::int64_t x, Type type) {
  return is_signed(type) ? signed_bits(x, 8 * size_of(type)) : unsigned_bits(x, 8 * size_of(type));
}

}  // namespace vcop::isa
