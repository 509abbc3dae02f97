// The state of the emulated machine, and access to it by buffer.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "emu/memory.hpp"
#include "emu/paged_bytes.hpp"
#include "emu/settings.hpp"
#include "isa/program.hpp"

namespace vcop::emu {

/// What outlasts a command: the vector registers, the local memories and DDR.
struct Machine {
  std::array<isa::Lanes, isa::vector_count> vectors{};
  Memory memory;
  std::vector<PagedBytes> frames;  ///< by BufferId; empty for what is not a frame

  /// At reset, with the program's initial contents and parameter blocks in place.
  explicit Machine(const isa::Program& program, const Fill& fill = {});

  isa::Lanes& operator[](isa::VReg v) { return vectors[v.number]; }
  const isa::Lanes& operator[](isa::VReg v) const { return vectors[v.number]; }
  PagedBytes& frame(const isa::Program& program, isa::BufferId id);
  const PagedBytes& frame(const isa::Program& program, isa::BufferId id) const;

  /// Sets a whole buffer. `contents` is as isa::Buffer::contents, and repeats in the same way.
  void supply(const isa::Program& program, isa::BufferId id, std::vector<std::uint8_t> contents);
  /// A whole buffer, in the order of its saved_shape().
  std::vector<std::uint8_t> contents(const isa::Program& program, isa::BufferId id) const;
  /// One element, by its flat index in saved_shape().
  std::int64_t element(const isa::Program& program, isa::BufferId id, std::int64_t index) const;
  void set_element(const isa::Program& program, isa::BufferId id, std::int64_t index, std::int64_t value);

  /// Memory::marks() for the bytes of a local buffer.
  std::span<const std::uint8_t> marks(const isa::Buffer& buffer) const {
    return memory.marks().subspan(physical_of(buffer.address), buffer.bytes());
  }

  /// A run's parameters as they lie in memory now.
  isa::Parameters parameters(const isa::Command& command, int repeat) const;

  /// The physical address that all of the above use for an address of a local buffer: the one that VCOP
  /// reaches there, or else that of the flat view.
  PhysicalAddress physical_of(isa::Address address) const {
    const std::optional<PhysicalAddress> reached = memory.locate(address);
    return reached ? *reached : Memory::flat_physical(address);
  }

  bool operator==(const Machine&) const = default;
};

/// Overwrites `bytes` as unset memory reads. `stream` tells the random bytes of one array from another's.
void apply_fill(const Fill& fill, std::uint64_t stream, std::span<std::uint8_t> bytes);

}  // namespace vcop::emu
