#include "emu/probes.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace vcop::emu {
namespace {

bool uses(const isa::TileBlock& block, isa::BufferId buffer, bool only_writes) {
  const auto accesses = [&](const isa::Statement& statement) {
    return statement.buffer == buffer && (!only_writes || isa::is_store(statement.instruction));
  };
  const auto moves = [&](const isa::Transfer& transfer) { return transfer.buffer == buffer; };
  return std::ranges::any_of(block.fetches, moves) ||
         (!only_writes && std::ranges::any_of(block.drains, moves)) ||
         std::ranges::any_of(block.commands, [&](const isa::Command& command) {
           return std::ranges::any_of(command.body, accesses);
         });
}

const isa::TileBlock& watched_block(const System& system, const Probe& probe) {
  return std::get<isa::TileBlock>(system.program->steps[probe.step]);
}

}  // namespace

base::Shape probe_shape(const isa::TileBlock& block, const isa::Buffer& buffer) {
  base::Shape shape = buffer.saved_shape();
  for (std::size_t n = 0; n < block.counters.size(); ++n) {
    shape.insert(shape.begin() + static_cast<std::ptrdiff_t>(n), block.counters[n].count);
  }
  return shape;
}

std::optional<std::size_t> probed_step(const isa::Program& program, isa::BufferId buffer) {
  for (const bool only_writes : {true, false}) {
    for (std::size_t step = program.steps.size(); step-- > 0;) {
      const auto* block = std::get_if<isa::TileBlock>(&program.steps[step]);
      if (block != nullptr && uses(*block, buffer, only_writes)) return step;
    }
  }
  return std::nullopt;
}

void Probes::add(const isa::Program& program, isa::BufferId buffer) {
  if (find(buffer) != nullptr) return;
  Probe& probe = probes_.emplace_back(Probe{buffer, *probed_step(program, buffer)});
  probe.shape = probe_shape(std::get<isa::TileBlock>(program.steps[probe.step]), program[buffer]);
  probe.shape[0] = 0;
}

const Probe* Probes::find(isa::BufferId buffer) const {
  const auto found = std::ranges::find(probes_, buffer, &Probe::buffer);
  return found == probes_.end() ? nullptr : &*found;
}

bool Probes::begin_block(System& system, std::size_t step, const isa::TileBlock& block) {
  for (Probe& probe : probes_) {
    if (probe.step != step || probe.core) continue;
    const isa::Buffer& buffer = (*system.program)[probe.buffer];
    const std::int64_t bytes =
        static_cast<std::int64_t>(block.tile_count()) * buffer.element_count() * size_of(buffer.type);
    if (bytes > isa::max_frame_bytes) {
      return system.fault(
          "too-large", block.span,
          fmt::format("the probe of '{}' would take {} bytes, and the limit is 1 GB", buffer.name, bytes));
    }
    probe.shape = probe_shape(block, buffer);
    probe.bytes = PagedBytes(bytes);
    probe.core = system.core;
  }
  return true;
}

void Probes::record(const System& system, std::size_t step, std::size_t tile) {
  for (Probe& probe : probes_) {
    if (probe.step != step || (probe.core != system.core && !watched_block(system, probe).split)) continue;
    const std::vector<std::uint8_t> contents = system.machine.contents(*system.program, probe.buffer);
    probe.bytes.write(static_cast<std::int64_t>(tile * contents.size()), contents);
  }
}

void Probes::merge(const Probes& other, const System& owner, std::size_t step) {
  for (Probe& probe : probes_) {
    const Probe& theirs = *other.find(probe.buffer);
    if (!probe.core) {
      probe = theirs;
    } else if (probe.step == step && watched_block(owner, probe).split) {
      const isa::Buffer& buffer = (*owner.program)[probe.buffer];
      std::vector<std::uint8_t> contents(buffer.element_count() * size_of(buffer.type));
      const isa::TileRange tiles =
          isa::run_of_tiles(probe.bytes.size() / contents.size(), owner.core, owner.cores);
      for (std::size_t tile = tiles.first; tile < tiles.end; ++tile) {
        theirs.bytes.read(static_cast<std::int64_t>(tile * contents.size()), contents);
        probe.bytes.write(static_cast<std::int64_t>(tile * contents.size()), contents);
      }
    }
  }
}

std::int64_t Probes::bytes_apart_from(const Probes& earlier) const {
  std::int64_t bytes = 0;
  for (const Probe& probe : probes_) {
    const Probe* before = earlier.find(probe.buffer);
    const bool had_begun = before != nullptr && before->bytes.size() == probe.bytes.size();
    bytes += probe.bytes.bytes_apart_from(had_begun ? before->bytes : PagedBytes(probe.bytes.size()));
  }
  return bytes;
}

}  // namespace vcop::emu
