// Numbers in data files.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "io/formats.hpp"

namespace vcop::io {

struct Number {
  enum class Status { Integer, Fraction, TooLarge, Malformed };

  Status status = Status::Malformed;
  std::int64_t value = 0;
  bool is_hexadecimal = false;
};

/// Reads `-12`, `0x0C`, `12.0` or `1.2e+01`. It works on the digits, so that nothing is rounded.
Number parse_number(std::string_view text);

/// Collects the numbers of a file, in the narrowest type that holds them all.
class NumberList {
 public:
  explicit NumberList(std::string path) : path_(std::move(path)) {}

  /// Throws, with the place, unless `text` is a whole number.
  void add(std::string_view text, int line, int column);
  void add(std::int64_t value);

  std::size_t size() const { return bytes_.size() / size_of(type_); }
  /// A flat list, of the kind Text.
  Data take() &&;

 private:
  std::string path_;
  base::ElementType type_ = base::ElementType::U8;
  FileBytes bytes_;
  ValueRange range_;
  std::int64_t largest_decimal_ = 0;
  std::size_t largest_decimal_at_ = SIZE_MAX;
};

}  // namespace vcop::io
