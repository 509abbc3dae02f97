#pragma once

#include <cstdint>
#include <string_view>

namespace vcop::io {

struct Number {
  enum class Status { Integer, Fraction, TooLarge, Malformed };

  Status status = Status::Malformed;
  std::int64_t value = 0;
};

/// Reads `-12`, `0x0C`, `12.0` or `1.2e+01`. It works on the digits, so that nothing is rounded.
Number parse_number(std::string_view text);

}  // namespace vcop::io
