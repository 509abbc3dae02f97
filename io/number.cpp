#include "io/number.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

namespace vcop::io {
namespace {

using Status = Number::Status;

bool take_minus(std::string_view& text) {
  const bool minus = text.starts_with('-');
  if (minus || text.starts_with('+')) text.remove_prefix(1);
  return minus;
}

std::string_view take_digits(std::string_view& text) {
  const auto* end = std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; });
  const std::string_view digits = text.substr(0, end - text.begin());
  text.remove_prefix(digits.size());
  return digits;
}

Number parse_digits(std::string_view text, int base) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (text.empty() || end != text.data() + text.size()) return {};
  if (error != std::errc{} || value > std::numeric_limits<std::int64_t>::max()) return {Status::TooLarge};
  return {Status::Integer, static_cast<std::int64_t>(value)};
}

/// The digits of `whole` and `fraction`, with the point moved right by `exponent` places.
Number scale_digits(std::string_view whole, std::string_view fraction, std::int64_t exponent) {
  std::int64_t before_point = std::ssize(whole) + exponent;
  std::int64_t value = 0;
  const auto append = [&value](int digit) {
    return !__builtin_mul_overflow(value, 10, &value) && !__builtin_add_overflow(value, digit, &value);
  };
  for (const std::string_view digits : {whole, fraction}) {
    for (const char digit : digits) {
      if (before_point-- <= 0) {
        if (digit != '0') return {Status::Fraction};
      } else if (!append(digit - '0')) {
        return {Status::TooLarge};
      }
    }
  }
  for (; before_point > 0 && value != 0; --before_point) {
    if (!append(0)) return {Status::TooLarge};
  }
  return {Status::Integer, value};
}

Number parse_decimal(std::string_view text) {
  const std::string_view whole = take_digits(text);
  std::string_view fraction;
  if (text.starts_with('.')) fraction = take_digits(text = text.substr(1));
  if (whole.empty() && fraction.empty()) return {};
  if (text.empty()) return scale_digits(whole, fraction, 0);
  if (text[0] != 'e' && text[0] != 'E') return {};
  const bool shrinks = take_minus(text = text.substr(1));
  const Number exponent = parse_digits(text, 10);
  if (exponent.status != Status::Integer) return exponent;
  // No file has this many digits, so a larger exponent changes nothing.
  const std::int64_t places = std::min(exponent.value, std::int64_t{1} << 40);
  return scale_digits(whole, fraction, shrinks ? -places : places);
}

}  // namespace

Number parse_number(std::string_view text) {
  const bool minus = take_minus(text);
  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  Number number = hexadecimal ? parse_digits(text.substr(2), 16) : parse_decimal(text);
  if (minus) number.value = -number.value;
  return number;
}

}  // namespace vcop::io
