// Reading whole files. Failures throw base::Error.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace vcop::io {

/// Reads a regular file or a pipe. Errors are named "cannot-read", or "too-large" past `max_bytes`.
std::vector<std::uint8_t> read_bytes(const std::string& path, std::size_t max_bytes);

/// read_bytes, then decode_text.
std::string read_text(const std::string& path, std::size_t max_bytes);

}  // namespace vcop::io
