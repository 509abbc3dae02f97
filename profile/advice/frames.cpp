// Candidates that give a frame another place or another pitch in DRAM.

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/arithmetic.hpp"
#include "emu/ddr/placement.hpp"
#include "profile/advice/candidates.hpp"
#include "profile/advice/source_line.hpp"

namespace vcop::profile {
namespace {

using emu::DramDevice;

/// The largest few, in the order of their declarations where they are as large.
std::vector<isa::BufferId> large_frames(const isa::Program& program) {
  constexpr std::size_t most = 4;
  std::vector<isa::BufferId> frames;
  for (const isa::Buffer& buffer : program.buffers) {
    if (buffer.kind == isa::Buffer::Kind::Frame && !buffer.secure)
      frames.push_back(*program.find_buffer(buffer.name));
  }
  std::ranges::stable_sort(frames, std::greater(), [&](isa::BufferId id) { return program[id].bytes(); });
  frames.resize(std::min(frames.size(), most));
  return frames;
}

/// Streams that pass through one bank together keep closing each other's rows.
void suggest_places(const emu::Sequencer& run, isa::BufferId id, std::int64_t address,
                    Candidates& candidates) {
  const isa::Buffer& frame = run.program()[id];
  const std::int64_t bank_step = DramDevice::row_bytes * run.system().settings.dma.dram_channels;
  for (const int banks : {4, 2, 6}) {
    const std::string place =
        fmt::format("{:#x}", base::round_up(address, DramDevice::burst_bytes) + banks * bank_step);
    SourceLine line(run.program().source, frame.span);
    if (!line.set_attribute("at", place)) return;
    candidates.push_back(
        {{{fmt::format("move {} {} banks on, to {}", frame.name, banks, place)}, {line.edit()}},
         "place " + frame.name,
         run.totals().ddr.row_misses});
  }
}

/// Pitches, in bytes, at which a column of a frame wastes no bursts, and goes through every channel and bank.
std::set<std::int64_t> better_pitches(std::int64_t pitch, int channels) {
  const auto odd_multiple = [&](std::int64_t step) { return (base::ceil_div(pitch, step) | 1) * step; };
  const std::int64_t bank_step = DramDevice::row_bytes * channels;
  std::set<std::int64_t> pitches{base::round_up(pitch, DramDevice::burst_bytes)};
  if (channels > 1) pitches.insert(odd_multiple(DramDevice::interleave_bytes));
  if (pitch > bank_step)
    pitches.insert(odd_multiple(bank_step) + (channels - 1) * DramDevice::interleave_bytes);
  std::erase_if(pitches, [&](std::int64_t other) { return other == pitch || other > 2 * pitch; });
  return pitches;
}

void suggest_pitches(const emu::Sequencer& run, isa::BufferId id, Candidates& candidates) {
  const isa::Program& program = run.program();
  const isa::Buffer& frame = program[id];
  if (frame.shape.size() < 2 || frame.shape.back() == frame.element_count()) return;
  const std::int64_t columns = frame.shape.back();
  for (const std::int64_t pitch : better_pitches(frame.pitch(), run.system().settings.dma.dram_channels)) {
    const std::int64_t new_columns = pitch / size_of(frame.type);
    SourceLine line(program.source, frame.span);
    const std::string width(line.last_dimension());
    if (width.empty()) return;
    line.set_columns(columns, new_columns);
    Change change{.actions = {describe_padding(frame, columns, new_columns)},
                  .edits = {line.edit()},
                  .paddings = {{frame.name, columns, new_columns}}};
    // An argument that took its value from the input's width can no longer do so.
    const auto argument = std::ranges::find(program.constants, width, &isa::Constant::name);
    if (argument != program.constants.end() && argument->is_argument &&
        std::ranges::count(run.supplied(), id) > 0) {
      change.arguments[width] = columns;
    }
    candidates.push_back({change, "pitch " + frame.name, run.totals().ddr.busy()});
  }
}

}  // namespace

void suggest_frame_layouts(const emu::Sequencer& run, Candidates& candidates) {
  if (run.system().settings.dma.dram == nullptr) return;
  const std::vector<std::int64_t> addresses = emu::frame_addresses(run.program());
  for (const isa::BufferId id : large_frames(run.program())) {
    // The frames after the first move with it.
    if (const std::int64_t address = addresses[static_cast<std::size_t>(id)]; address != 0) {
      suggest_places(run, id, address, candidates);
    }
    suggest_pitches(run, id, candidates);
  }
}

}  // namespace vcop::profile
