#include "debugger/core/written_places.hpp"

#include <algorithm>

namespace vcop::debugger {

WrittenPlaces WrittenPlaces::by_command(const emu::Sequencer& sequencer) {
  WrittenPlaces places(sequencer.program());
  places.add(sequencer.program(), sequencer.machine(), *sequencer.command());
  return places;
}

void WrittenPlaces::add(const isa::Program& program, const emu::Machine& machine,
                        const isa::Command& command) {
  for (const isa::Statement& statement : command.body) {
    add(isa::registers_written(statement.instruction));
    if (isa::stage_of(statement.instruction) != isa::Stage::Store) continue;
    if (!statement.buffer) {
      lines_.set();
      continue;
    }
    const isa::Buffer& buffer = program[*statement.buffer];
    add({emu::Rows::local, machine.physical_of(buffer.reserved_begin()),
         buffer.reserved_end() - buffer.reserved_begin()});
  }
}

void WrittenPlaces::add(const ByteRange& bytes) {
  if (bytes.space != emu::Rows::local) {
    frames_[bytes.space] = true;
    return;
  }
  for (std::int64_t line = bytes.offset / isa::line_bytes; line * isa::line_bytes < bytes.end(); ++line) {
    lines_.set(line);
  }
}

bool WrittenPlaces::contains(const ByteRange& bytes) const {
  if (bytes.space != emu::Rows::local) return frames_[bytes.space];
  const std::int64_t end = std::min<std::int64_t>(bytes.end(), emu::Memory::size);
  for (std::int64_t line = bytes.offset / isa::line_bytes; line * isa::line_bytes < end; ++line) {
    if (lines_[line]) return true;
  }
  return false;
}

}  // namespace vcop::debugger
