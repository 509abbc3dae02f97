#include "debugger/core/byte_range.hpp"

#include "io/array.hpp"

namespace vcop::debugger {

ByteRange bytes_of(const isa::Program& program, const emu::Machine& machine, isa::BufferId id) {
  const isa::Buffer& buffer = program[id];
  if (buffer.is_local()) return {emu::Rows::local, machine.physical_of(buffer.address), buffer.bytes()};
  return {static_cast<int>(program.storage_of(id)), 0, buffer.bytes()};
}

ByteRange bytes_of(const isa::Program& program, const emu::Machine& machine, isa::BufferId id,
                   std::int64_t index) {
  const ByteRange whole = bytes_of(program, machine, id);
  return {whole.space, whole.offset + program[id].offset_of(index), size_of(program[id].type)};
}

ByteRange bytes_of(const emu::Machine& machine, const emu::Access& access, int element) {
  return {emu::Rows::local, machine.physical_of(access.addresses[element]), size_of(access.type)};
}

ByteRange in_a_copy(ByteRange bytes) {
  constexpr emu::PhysicalAddress first_a = emu::Memory::physical_start(isa::Region::IbufLA);
  constexpr emu::PhysicalAddress first_b = emu::Memory::physical_start(isa::Region::IbufLB);
  if (bytes.space == emu::Rows::local && bytes.offset >= first_b) bytes.offset -= first_b - first_a;
  return bytes;
}

bool is_set(const emu::Machine& machine, const ByteRange& bytes) {
  return bytes.space != emu::Rows::local || machine.memory.marks()[bytes.offset] != 0;
}

unsigned set_bytes_of(const emu::Machine& machine, const ByteRange& bytes) {
  unsigned mask = 0;
  for (int n = 0; n < bytes.length; ++n) {
    mask |= is_set(machine, {bytes.space, bytes.offset + n, 1}) ? 1U << n : 0;
  }
  return mask;
}

std::string element_name(const isa::Buffer& buffer, std::int64_t index) {
  return buffer.name + base::format_position(buffer.saved_shape(), index);
}

}  // namespace vcop::debugger
