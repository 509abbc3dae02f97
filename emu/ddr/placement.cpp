#include "emu/ddr/placement.hpp"

#include "base/arithmetic.hpp"
#include "emu/ddr/device.hpp"

namespace vcop::emu {

std::vector<std::int64_t> frame_addresses(const isa::Program& program) {
  std::vector<std::int64_t> addresses;
  std::int64_t next = 0;
  for (const isa::Buffer& buffer : program.buffers) {
    addresses.push_back(buffer.kind == isa::Buffer::Kind::Frame ? next : 0);
    if (buffer.kind == isa::Buffer::Kind::Frame)
      next = base::round_up(next + buffer.bytes(), DramDevice::row_bytes);
  }
  return addresses;
}

}  // namespace vcop::emu
