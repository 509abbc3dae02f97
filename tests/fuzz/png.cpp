#include <vector>

#include <boost/crc.hpp>
#include <boost/endian/conversion.hpp>

#include "tests/fuzz/data_reader.hpp"

namespace {

/// Without this, nearly every mutation would stop at a checksum.
void repair_checksums(std::vector<std::uint8_t>& png) {
  constexpr std::size_t signature_size = 8;
  constexpr std::size_t chunk_frame = 12;  // the length, the name and the checksum
  for (std::size_t at = signature_size; at + chunk_frame <= png.size();) {
    const std::size_t length = boost::endian::load_big_u32(&png[at]);
    if (at + length + chunk_frame > png.size()) return;
    boost::crc_32_type crc;
    crc.process_bytes(&png[at + 4], length + 4);
    at += length + chunk_frame;
    boost::endian::store_big_u32(&png[at - 4], crc.checksum());
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::vector<std::uint8_t> png(data, data + size);
  repair_checksums(png);
  return vcop::fuzz::try_data_reader(png, "input.png");
}
