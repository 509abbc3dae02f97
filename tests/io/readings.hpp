// Shows what a reader makes of some bytes as one line of text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/text.hpp"
#include "io/data.hpp"

namespace vcop::io {

inline const std::string samples = VCOP_SOURCE_DIR "/tests/io/samples/";

inline std::string show(const Array& array) {
  std::string text = base::format_shape(array.shape());
  for (const std::int64_t value : array.values()) text += " " + std::to_string(value);
  return text;
}

/// The array that `make` returns, or the error that it throws.
template <typename Make>
std::string outcome(const Make& make) {
  try {
    return show(make());
  } catch (const base::Error& error) {
    const base::Place& at = error.location.place;
    return fmt::format("{}{} [{}]", at.line > 0 ? fmt::format("{}:{}: ", at.line, at.column) : "",
                       error.what(), error.name);
  }
}

/// What a file gives where it sets the shape.
inline Array at_own_shape(std::string_view bytes, const std::string& path) {
  const Data data = decode_data(base::as_bytes(bytes), path);
  if (data.unless_size_is_fixed) throw base::Error(*data.unless_size_is_fixed);
  return data.array;
}

inline std::string fitted(std::string_view bytes, const char* path, base::ElementType type,
                          const base::Shape& shape) {
  return outcome([&] { return fit(decode_data(base::as_bytes(bytes), path), type, shape, "x"); });
}

struct Reading {
  std::string bytes;
  std::string expected;
};

inline void expect_readings(const std::string& path, const std::vector<Reading>& readings) {
  for (const Reading& reading : readings) {
    EXPECT_EQ(outcome([&] { return at_own_shape(reading.bytes, path); }), reading.expected)
        << base::printable(reading.bytes);
  }
}

}  // namespace vcop::io
