#include "io/number.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include <fmt/format.h>

#include "base/text.hpp"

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

[[noreturn]] void reject_number(std::string_view text, Status status, const base::Place& place) {
  const std::string shown = base::printable(text.substr(0, 40));
  if (status == Status::TooLarge) base::fail("value-range", place, "the value {} fits no buffer", shown);
  if (status == Status::Fraction) {
    reject_data(place, fmt::format("{} is not a whole number", shown),
                {"VCOP computes with integers, so scale and round the values first"});
  }
  const bool ascii = std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
  reject_data(place, fmt::format("'{}' is not a number", shown),
              {!ascii ? "it has a character that is not ASCII, such as a no-break space or a full-width comma"
               : text.starts_with('#')
                   ? "a spreadsheet writes this for a formula that failed; a comment starts with '# '"
                   : "write integers as 1234, -5 or 0x1F, and start a line of text with #"});
}

base::ElementType narrowest_type(ValueRange range) {
  using enum base::ElementType;
  for (const base::ElementType type : {U8, S8, U16, S16, U32, S32}) {
    if (range.least >= min_of(type) && range.most <= max_of(type)) return type;
  }
  return S64;
}

}  // namespace

Number parse_number(std::string_view text) {
  const bool minus = take_minus(text);
  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  Number number = hexadecimal ? parse_digits(text.substr(2), 16) : parse_decimal(text);
  if (minus) number.value = -number.value;
  number.is_hexadecimal = hexadecimal;
  return number;
}

void NumberList::add(std::string_view text, int line, int column) {
  const Number number = parse_number(text);
  if (number.status != Status::Integer) reject_number(text, number.status, {path_, line, column});
  if (!number.is_hexadecimal && number.value > largest_decimal_) {
    largest_decimal_ = number.value;
    largest_decimal_at_ = size();
  }
  add(number.value);
}

void NumberList::add(std::int64_t value) {
  if (value < range_.least || value > range_.most) {
    range_.include(value);
    if (const base::ElementType wider = narrowest_type(range_); wider != type_) {
      const base::Shape shape{static_cast<std::int64_t>(size())};
      decoded_size(wider, shape, path_);
      bytes_ = converted({type_, shape, std::move(bytes_)}, wider).take_bytes();
      type_ = wider;
    }
  }
  if (bytes_.size() == max_data_bytes) decoded_size(type_, {static_cast<std::int64_t>(size()) + 1}, path_);
  for (int byte = 0; byte < size_of(type_); ++byte) {
    bytes_.push_back(static_cast<std::uint8_t>(value >> 8 * byte));
  }
}

Data NumberList::take() && {
  const base::Shape shape{static_cast<std::int64_t>(size())};
  return {.array = {type_, shape, std::move(bytes_)},
          .origin = {path_},
          .kind = Data::Kind::Text,
          .largest_decimal_at = largest_decimal_at_};
}

}  // namespace vcop::io
