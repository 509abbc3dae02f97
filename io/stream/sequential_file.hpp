// A file or a pipe, read from its start to its end. Failures throw base::Error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "io/file_descriptor.hpp"
#include "io/formats.hpp"

namespace vcop::io {

/// It uses no stdio, whose locks would let a thread that waits on a pipe keep the process from ending.
class SequentialFile {
 public:
  /// "-" is standard input.
  explicit SequentialFile(const std::string& name);

  /// Reads `size` bytes, or all that are left. What a header only claims takes no memory.
  void read(FileBytes& bytes, std::size_t size);
  /// With its line feed, if that comes soon enough for a header.
  std::string read_line();
  /// Of a regular file.
  std::optional<std::int64_t> bytes_left() const;

  /// For errors.
  const std::string& path() const { return path_; }
  /// For a library that does all of the reading.
  int descriptor() const { return file_.get(); }

 private:
  /// Returns 0 only at the end.
  std::size_t read_some(std::span<std::uint8_t> target);
  [[noreturn]] void fail() const;

  std::string path_;
  FileDescriptor file_;
  FileBytes buffer_;
  std::span<const std::uint8_t> unread_;  ///< of `buffer_`
};

}  // namespace vcop::io
