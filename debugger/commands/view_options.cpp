#include "debugger/commands/view_options.hpp"

#include <fmt/format.h>

#include "io/array.hpp"

namespace vcop::debugger {
namespace {

/// Takes what it writes from the front of `values`.
void append_values(std::string& text, std::span<const std::int64_t>& values,
                   std::span<const std::int64_t> shape, Radix radix, int bits) {
  if (shape.empty()) {
    text += radix == Radix::Hex ? "0x" : radix == Radix::Binary ? "0b" : "";
    text += format_number(values[0], radix, bits);
    values = values.subspan(1);
    return;
  }
  text += '{';
  std::int64_t done = 0;
  for (; done < shape[0] && !values.empty(); ++done) {
    if (done > 0) text += ", ";
    append_values(text, values, shape.subspan(1), radix, bits);
  }
  text += done < shape[0] ? "...}" : "}";
}

}  // namespace

std::string format_number(std::int64_t value, Radix radix, int bits) {
  const auto pattern = static_cast<std::uint64_t>(bits < 64 ? base::unsigned_bits(value, bits) : value);
  switch (radix) {
    case Radix::Signed: break;
    case Radix::Unsigned: return std::to_string(pattern);
    case Radix::Hex: return fmt::format("{:x}", pattern);
    case Radix::Binary: return fmt::format("{:b}", pattern);
  }
  return std::to_string(value);
}

std::string format_values(std::span<const std::int64_t> values, const base::Shape& shape, Radix radix,
                          int bits) {
  std::string text;
  append_values(text, values, shape, radix, bits);
  return text;
}

std::string format_type(const isa::Buffer& buffer) {
  return fmt::format("{} {}", name(buffer.type), base::format_shape(buffer.saved_shape()));
}

}  // namespace vcop::debugger
