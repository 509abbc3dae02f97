#include "emu/ddr/placement.hpp"

#include <algorithm>
#include <map>

#include "base/arithmetic.hpp"
#include "emu/ddr/device.hpp"

namespace vcop::emu {

std::vector<std::int64_t> frame_addresses(const isa::Program& program) {
  std::map<std::int64_t, std::int64_t> placed;  // the start of each, by its end
  for (const isa::Buffer& buffer : program.buffers) {
    if (buffer.ddr_address) placed.emplace(*buffer.ddr_address + buffer.bytes(), *buffer.ddr_address);
  }
  const auto room_for = [&](std::int64_t bytes, std::int64_t from) {
    for (;;) {
      from = base::round_up(from, DramDevice::row_bytes);
      const auto next = placed.upper_bound(from);
      if (next == placed.end() || from + bytes <= next->second) return from;
      from = next->first;
    }
  };

  std::vector<std::int64_t> addresses;
  std::int64_t end = 0;
  for (const isa::Buffer& buffer : program.buffers) {
    std::int64_t& address = addresses.emplace_back(0);
    if (buffer.kind != isa::Buffer::Kind::Frame) continue;
    address = buffer.ddr_address ? *buffer.ddr_address : room_for(buffer.bytes(), end);
    end = std::max(end, address + buffer.bytes());
  }
  return addresses;
}

}  // namespace vcop::emu
