// The bytes of one section of a .vbc file. Writer and Reader have the same members, so that one description
// of the format (schema.hpp) drives both.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"

namespace vcop::isa::bytecode {

/// The error for bytes that are not sound bytecode.
inline base::Error malformed(std::string cause) { return {"bad-bytecode", {}, std::move(cause)}; }

class Writer {
 public:
  /// Little-endian.
  template <std::unsigned_integral T>
  void fixed(T value) {
    for (std::size_t n = 0; n < sizeof value; ++n) {
      bytes_.push_back(static_cast<std::uint8_t>(value >> 8 * n));
    }
  }
  /// Zigzag, then LEB128.
  void number(std::int64_t value);
  template <class Enum>
  void choice(Enum value, Enum /*last*/) {
    number(static_cast<std::int64_t>(value));
  }
  /// A length, and that many bytes.
  template <class Bytes>
  void blob(const Bytes& bytes) {
    number(static_cast<std::int64_t>(bytes.size()));
    raw(bytes);
  }
  template <class Bytes>
  void raw(const Bytes& bytes) {
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  }
  /// A count, and whatever `each` writes for each item.
  template <class T, class Each>
  void list(const std::vector<T>& items, std::size_t /*most*/, Each each) {
    number(static_cast<std::int64_t>(items.size()));
    for (const T& item : items) each(item);
  }

  const std::vector<std::uint8_t>& bytes() const& { return bytes_; }
  std::vector<std::uint8_t> bytes() && { return std::move(bytes_); }

 private:
  std::vector<std::uint8_t> bytes_;
};

/// Throws malformed() rather than read past the end, or reserve more than the bytes can fill.
class Reader {
 public:
  Reader() = default;
  /// `start` is where the bytes lie in the file.
  Reader(std::string_view part, std::span<const std::uint8_t> bytes, std::size_t start)
      : part_(part), bytes_(bytes), start_(start) {}

  template <std::unsigned_integral T>
  void fixed(T& value) {
    value = 0;
    for (int shift = 0; const std::uint8_t byte : take(sizeof value)) value |= T{byte} << 8 * shift++;
  }
  template <std::integral T>
  void number(T& value) {
    value = static_cast<T>(between(std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
  }
  template <class Enum>
  void choice(Enum& value, Enum last) {
    value = static_cast<Enum>(between(0, static_cast<std::int64_t>(last)));
  }
  template <class Bytes>
  void blob(Bytes& bytes) {
    const std::span<const std::uint8_t> found = take(count(left()));
    bytes.assign(found.begin(), found.end());
  }
  template <class T, class Each>
  void list(std::vector<T>& items, std::size_t most, Each each) {
    for (std::size_t n = count(most); n > 0; --n) {
      T item{};
      each(item);
      items.push_back(std::move(item));
    }
  }

  std::span<const std::uint8_t> take(std::size_t size);
  std::size_t left() const { return bytes_.size() - read_; }
  std::size_t position() const { return start_ + read_; }
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::int64_t between(std::int64_t lo, std::int64_t hi);
  /// Of things that take at least a byte each.
  std::size_t count(std::size_t most);

  std::string part_;
  std::span<const std::uint8_t> bytes_;
  std::size_t start_ = 0;
  std::size_t read_ = 0;
};

}  // namespace vcop::isa::bytecode
