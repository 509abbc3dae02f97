// A coarse record of what a run may have written so far. It lets a search for a writer end early.
#pragma once

#include <bitset>
#include <vector>

#include "debugger/core/byte_range.hpp"
#include "emu/sequencer.hpp"

namespace vcop::debugger {

class WrittenPlaces {
 public:
  explicit WrittenPlaces(const isa::Program& program) : frames_(program.buffers.size()) {}

  /// All that the instructions of the command that is running can write.
  static WrittenPlaces by_command(const emu::Sequencer& sequencer);

  /// Adds all that a command's instructions can write.
  void add(const isa::Program& program, const emu::Machine& machine, const isa::Command& command);
  /// Adds some local memory, or the whole frame that the bytes are in.
  void add(const ByteRange& bytes);
  void add(isa::VRegSet registers) { registers_ |= registers; }

  /// Whether any of the bytes may have been written.
  bool contains(const ByteRange& bytes) const;
  isa::VRegSet registers() const { return registers_; }

 private:
  std::bitset<emu::Memory::size / isa::line_bytes> lines_;
  std::vector<bool> frames_;
  isa::VRegSet registers_ = 0;
};

}  // namespace vcop::debugger
