#include "emu/machine.hpp"

#include <algorithm>
#include <random>

#include "emu/element.hpp"

namespace vcop::emu {

void apply_fill(const Fill& fill, std::uint64_t stream, std::span<std::uint8_t> bytes) {
  if (!fill.seed) {
    std::ranges::fill(bytes, fill.byte);
    return;
  }
  std::mt19937_64 random(*fill.seed + stream);
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::uint64_t)) {
    const std::uint64_t word = random();
    std::memcpy(&bytes[at], &word, std::min(sizeof word, bytes.size() - at));
  }
}

Machine::Machine(const isa::Program& program, const Fill& fill) : frames(program.buffers.size()) {
  apply_fill(fill, 0, memory.bytes());
  for (std::size_t n = 0; n < program.buffers.size(); ++n) {
    const isa::Buffer& buffer = program.buffers[n];
    if (buffer.kind == isa::Buffer::Kind::Frame) {
      frames[n] = PagedBytes(buffer.bytes());
      if (fill.seed || fill.byte != 0) {
        std::vector<std::uint8_t> bytes(buffer.bytes());
        apply_fill(fill, n + 1, bytes);
        frames[n] = PagedBytes(std::move(bytes));
      }
    }
    if (!buffer.contents.empty()) supply(program, static_cast<isa::BufferId>(n), buffer.contents);
  }
  for (const isa::Command* command : program.commands()) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(command->parameters.data());
    memory.write(Memory::flat_physical(command->block), {bytes, 2 * command->parameters.size()});
  }
}

PagedBytes& Machine::frame(const isa::Program& program, isa::BufferId id) {
  return frames[static_cast<std::size_t>(program.storage_of(id))];
}

const PagedBytes& Machine::frame(const isa::Program& program, isa::BufferId id) const {
  return frames[static_cast<std::size_t>(program.storage_of(id))];
}

void Machine::supply(const isa::Program& program, isa::BufferId id, std::vector<std::uint8_t> contents) {
  const isa::Buffer& buffer = program[id];
  const std::size_t size = size_of(buffer.type);
  const std::size_t period = std::max(contents.size(), size);
  contents.resize(buffer.element_count() * size);
  repeat_start(contents, period);
  if (!buffer.is_local()) {
    frame(program, id) = PagedBytes(std::move(contents));
    return;
  }
  const PhysicalAddress first = physical_of(buffer.address);
  if (buffer.tables == 0) {
    memory.write(first, contents);
    return;
  }
  for (std::size_t at = 0; at < contents.size(); at += size) {
    memory.write(first + static_cast<PhysicalAddress>(buffer.offset_of(at / size)),
                 std::span(contents).subspan(at, size));
  }
}

std::vector<std::uint8_t> Machine::contents(const isa::Program& program, isa::BufferId id) const {
  const isa::Buffer& buffer = program[id];
  const std::size_t size = size_of(buffer.type);
  const std::size_t total = buffer.element_count() * size;
  std::vector<std::uint8_t> bytes;
  bytes.reserve(total);
  if (!buffer.is_local()) {
    // A page at a time, so that resize() clears what is still in the cache when it is overwritten.
    for (std::size_t at = 0; at < total; at = bytes.size()) {
      bytes.resize(std::min<std::size_t>(total, at + PagedBytes::page_bytes));
      frame(program, id).read(static_cast<std::int64_t>(at), std::span(bytes).subspan(at));
    }
    return bytes;
  }
  const std::uint8_t* first = &memory.bytes()[physical_of(buffer.address)];
  if (buffer.tables == 0) return {first, first + total};
  bytes.resize(total);
  for (std::size_t at = 0; at < bytes.size(); at += size) {
    std::copy_n(first + buffer.offset_of(at / size), size, &bytes[at]);
  }
  return bytes;
}

std::int64_t Machine::element(const isa::Program& program, isa::BufferId id, std::int64_t index) const {
  const isa::Buffer& buffer = program[id];
  const std::int64_t offset = buffer.offset_of(index);
  if (buffer.is_local()) {
    return read_element(&memory.bytes()[physical_of(buffer.address) + offset], buffer.type);
  }
  std::array<std::uint8_t, 4> bytes{};
  frame(program, id).read(offset, std::span(bytes).first(size_of(buffer.type)));
  return read_element(bytes.data(), buffer.type);
}

isa::Parameters Machine::parameters(const isa::Command& command, int repeat) const {
  isa::Parameters block;
  std::memcpy(&block.values[isa::first_block_parameter],
              &memory.bytes()[physical_of(command.block_address(repeat))], 2 * command.block_size());
  return block;
}

void Machine::set_element(const isa::Program& program, isa::BufferId id, std::int64_t index,
                          std::int64_t value) {
  const isa::Buffer& buffer = program[id];
  std::array<std::uint8_t, 4> bytes{};
  write_element(bytes.data(), buffer.type, value);
  const std::span<const std::uint8_t> used = std::span(bytes).first(size_of(buffer.type));
  if (buffer.is_local()) {
    memory.write(physical_of(buffer.address) + static_cast<PhysicalAddress>(buffer.offset_of(index)), used);
  } else {
    frame(program, id).write(buffer.offset_of(index), used);
  }
}

}  // namespace vcop::emu
