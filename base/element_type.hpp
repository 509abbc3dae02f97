// The types of the elements of buffers and arrays.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/table.hpp"

namespace vcop::base {

/// VCOP has all but S64, which carries literals, and numbers in files that fit nothing narrower. Bytecode
/// stores these numbers.
enum class ElementType : std::uint8_t { S8, U8, S16, U16, S32, U32, S64 };

struct ElementTypeInfo {
  ElementType id;
  std::string_view name;    ///< as a buffer declares it
  std::string_view suffix;  ///< as a mnemonic spells it
  int size;
  bool is_signed;
};

inline constexpr auto element_types = table<ElementTypeInfo>({
    {ElementType::S8, "s8", "B", 1, true},
    {ElementType::U8, "u8", "BU", 1, false},
    {ElementType::S16, "s16", "H", 2, true},
    {ElementType::U16, "u16", "HU", 2, false},
    {ElementType::S32, "s32", "W", 4, true},
    {ElementType::U32, "u32", "WU", 4, false},
    {ElementType::S64, "s64", "", 8, true},
});

/// The types that VCOP loads and stores.
inline constexpr std::array machine_types{ElementType::S8,  ElementType::U8,  ElementType::S16,
                                          ElementType::U16, ElementType::S32, ElementType::U32};

constexpr std::string_view name(ElementType type) { return row(element_types, type).name; }
constexpr std::string_view suffix(ElementType type) { return row(element_types, type).suffix; }
constexpr int size_of(ElementType type) { return row(element_types, type).size; }
constexpr bool is_signed(ElementType type) { return row(element_types, type).is_signed; }

constexpr std::int64_t max_of(ElementType type) {
  return static_cast<std::int64_t>(~std::uint64_t{0} >> (64 - 8 * size_of(type) + (is_signed(type) ? 1 : 0)));
}
constexpr std::int64_t min_of(ElementType type) { return is_signed(type) ? -max_of(type) - 1 : 0; }
constexpr bool fits(std::int64_t value, ElementType type) {
  return value >= min_of(type) && value <= max_of(type);
}

/// The low `bits` bits of `x`, read as signed.
constexpr std::int64_t signed_bits(std::int64_t x, int bits) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(x) << (64 - bits)) >> (64 - bits);
}

/// The low `bits` bits of `x`, read as unsigned.
constexpr std::int64_t unsigned_bits(std::int64_t x, int bits) { return x & ((std::int64_t{1} << bits) - 1); }

/// The bits of `x` that the type holds, extended by its signedness.
constexpr std::int64_t extend(std::int64_t x, ElementType type) {
  return is_signed(type) ? signed_bits(x, 8 * size_of(type)) : unsigned_bits(x, 8 * size_of(type));
}

}  // namespace vcop::base
