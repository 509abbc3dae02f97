// For tests that damage bytecode on purpose.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <boost/crc.hpp>

namespace vcop::test_support {

/// Mends the checksum and the size in the header of changed bytecode, so that the loader looks further.
inline std::vector<std::uint8_t> resealed(std::vector<std::uint8_t> file) {
  constexpr std::size_t header_bytes = 24;
  if (file.size() < header_bytes) return file;
  boost::crc_32_type crc;
  crc.process_bytes(file.data() + header_bytes, file.size() - header_bytes);
  for (int n = 0; n < 4; ++n) file[12 + n] = static_cast<std::uint8_t>(crc.checksum() >> 8 * n);
  for (int n = 0; n < 8; ++n) file[16 + n] = static_cast<std::uint8_t>(std::uint64_t{file.size()} >> 8 * n);
  return file;
}

}  // namespace vcop::test_support
