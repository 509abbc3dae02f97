// The keys of a keyboard, whichever terminal sends them.
#pragma once

#include <cstdint>

namespace vcop::debugger {

/// A character, a control character, or one of these, which lie past the end of Unicode.
using Key = char32_t;

namespace key {

constexpr Key control(char letter) { return letter & 0x1F; }

inline constexpr Key enter = U'\n';
inline constexpr Key tab = U'\t';
inline constexpr Key escape = 0x1B;
inline constexpr Key backspace = 0x7F;

inline constexpr Key first_special = 0x110000;
inline constexpr Key left = first_special;
inline constexpr Key right = first_special + 1;
inline constexpr Key up = first_special + 2;
inline constexpr Key down = first_special + 3;
inline constexpr Key home = first_special + 4;
inline constexpr Key end = first_special + 5;
inline constexpr Key erase = first_special + 6;
inline constexpr Key page_up = first_special + 7;
inline constexpr Key page_down = first_special + 8;
inline constexpr Key shift_up = first_special + 9;
inline constexpr Key shift_down = first_special + 10;
inline constexpr Key shift_tab = first_special + 11;

constexpr Key function(int n) { return first_special + 100 + n; }

}  // namespace key
}  // namespace vcop::debugger
